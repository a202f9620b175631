import { parse } from "smol-toml";
import type { Ecosystem, Installer } from "./installer.ts";
import { nearestWith, parsed, valuesAt } from "./lookup.ts";

const DEPENDENCY_KEYS = `dependencies dev-dependencies build-dependencies target patch replace
  workspace.dependencies workspace.members workspace.exclude`;

/** Cargo fetches crates when it builds. It also rewrites a lock file that is out of date, so that is checked first. */
const installer: Installer = {
  name: "Cargo",
  locks: ["Cargo.lock"],
  commands: (_, frozen) => (frozen ? ["cargo tree --locked --workspace --depth 0"] : []),
};

export const cargo: Ecosystem = {
  manifests: [
    { pattern: /(^|\/)Cargo\.toml$/, dependencies: (text) => valuesAt(parsed(parse, text), DEPENDENCY_KEYS) },
  ],
  installers: [installer],
  rootOf: (path, files) => nearestWith(files, path, "Cargo.lock"),
};
