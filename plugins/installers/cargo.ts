import { dirname, join, resolve } from "node:path";
import type { CopyNeeds, CopyPlace, Ecosystem, Installer } from "proofloop/sdk";
import { parse } from "smol-toml";
import { liesBeside, nearestWith, parsed, valuesAt } from "./support/lookup.ts";
import { valueAt } from "./support/tables.ts";

const DEPENDENCY_KEYS = `dependencies dev-dependencies build-dependencies target patch replace
  workspace.dependencies workspace.members workspace.exclude`;

/** The settings that say where builds go, each with its variables. The first variable overrides all else. */
const OUTPUTS = [
  { key: "target-dir", variables: ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR"], usual: "target" },
  { key: "build-dir", variables: ["CARGO_BUILD_BUILD_DIR"], usual: undefined },
] as const;

const andAbove = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...andAbove(dirname(folder))];

/** Whether a copy that followed the user's settings would build the project in `folder` outside itself. */
function buildsOutside({ key, variables, usual }: (typeof OUTPUTS)[number], folder: string, copy: CopyPlace): boolean {
  const directory = join(copy.checkout, folder);
  const variable = variables.map((name) => copy.env[name]).find(Boolean);
  if (variable) return !copy.isInCheckout(resolve(directory, variable));
  const homes = [
    ...andAbove(directory).map((above) => join(above, ".cargo")),
    copy.env.CARGO_HOME ?? join(copy.home, ".cargo"),
  ];
  for (const file of homes.flatMap((home) => [join(home, "config"), join(home, "config.toml")])) {
    const value = valueAt(parsed(parse, copy.textAt(file)), ["build", key]);
    if (typeof value !== "string") continue;
    // Unlike a variable, a file that names the checkout's path is not rewritten for the copy.
    const movesAlong = copy.isInCheckout(file) && !/^([/\\{]|\w:)/.test(value);
    return !movesAlong || !copy.isInCheckout(resolve(file, "../..", value));
  }
  return usual !== undefined && !copy.isInCheckout(join(directory, usual));
}

/** Cargo takes a build of the same crate from another folder for its own, so each copy builds in a folder of its own. */
function ownOutputs(folders: string[], copy: CopyPlace): CopyNeeds {
  const shared = OUTPUTS.filter((output) => folders.some((folder) => buildsOutside(output, folder, copy)));
  return {
    env: Object.fromEntries(shared.map(({ key, variables }) => [variables[0], join(copy.own, `cargo-${key}`)])),
  };
}

/** Cargo fetches crates when it builds. It also rewrites a lock file that is out of date, so that is checked first. */
const installer: Installer = {
  name: "Cargo",
  locks: ["Cargo.lock"],
  commands: (_, frozen) => (frozen ? ["cargo tree --locked --workspace --depth 0"] : []),
  inCopy: { marks: ["Cargo.toml"], needs: ownOutputs },
};

export const cargo: Ecosystem = {
  manifests: [
    { pattern: /(^|\/)Cargo\.toml$/, dependencies: (text) => valuesAt(parsed(parse, text), DEPENDENCY_KEYS) },
  ],
  installers: [installer],
  rootOf: (path, files) => nearestWith(files, path, "Cargo.lock"),
  buildsInto: (path, files) => liesBeside(files, path, "target", ["Cargo.toml"]),
};
