// The package managers: the built-in ones, and those that a plugin's runner declares by its `install` rule.
import { posix } from "node:path";
import type { Ecosystem, InstallRule } from "proofloop/sdk";
import { ecosystems } from "../../plugins/installers/index.ts";
import { once } from "../system/once.ts";
import { allRunners } from "./runners.ts";

export { cachesOf } from "../../plugins/installers/index.ts";

export function ecosystemOf(name: string, { files, command, into }: InstallRule): Ecosystem {
  const beside = (path: string, other: string): string => posix.join(posix.dirname(path), other);
  return {
    manifests: [],
    installers: [{ name, locks: files, commands: () => [command] }],
    rootOf: (path, { exists }) =>
      files.some((file) => exists(beside(path, file))) ? posix.dirname(path).replace(/^\.$/, "") : undefined,
    installsInto: (path, { exists }) =>
      posix.basename(path) === into && files.some((file) => exists(beside(path, file))),
    shortfalls: ({ exists }) =>
      into && !exists(into) && files.some((file) => exists(file))
        ? [{ id: "dependencies", evidence: `The dependencies are missing: no ${into}`, fix: command }]
        : [],
  };
}

export const BUILT_IN_ECOSYSTEMS: Ecosystem[] = ecosystems;

export const allEcosystems: () => Ecosystem[] = once(() => [
  ...ecosystems,
  ...allRunners().flatMap(({ name, install }) => (install ? ecosystemOf(name, install) : [])),
]);
