import { parse as parseYaml } from "yaml";
import { valueAt } from "../../system/tables.ts";
import type { Ecosystem, FolderFiles, Installer, Project } from "./installer.ts";
import { folderOf, holdsAny, inFolder, isMemberOf, parsed, stringsIn, upFrom, valuesAt } from "./lookup.ts";

const DEPENDENCY_KEYS = `dependencies devDependencies optionalDependencies peerDependencies peerDependenciesMeta
  dependenciesMeta overrides resolutions workspaces catalog catalogs patchedDependencies trustedDependencies pnpm`;
/** The packages of a workspace are linked to each other by these. */
const MEMBER_KEYS = `${DEPENDENCY_KEYS} name version bin`;

const manifestIn = (files: FolderFiles, folder: string): unknown =>
  parsed(JSON.parse, files.text(inFolder(folder, "package.json")));

/** The `packageManager` field decides. Without it, the files that only this tool leaves do. */
const shownBy =
  (packageManager: RegExp, marks: string[]) =>
  ({ folder, files }: Project): boolean => {
    const named = valueAt(manifestIn(files, folder), ["packageManager"]);
    return typeof named === "string" ? packageManager.test(named) : holdsAny(files, folder, marks);
  };

const NPM_FLAGS = "--prefer-offline --no-audit --no-fund";

const npm: Installer = {
  name: "npm",
  locks: ["package-lock.json", "npm-shrinkwrap.json"],
  isUsed: shownBy(/^npm@/, ["node_modules/.package-lock.json"]),
  // A real `npm ci` would delete node_modules and fetch every package again.
  commands: (_, frozen) => [
    ...(frozen ? [`npm ci --dry-run --ignore-scripts ${NPM_FLAGS}`] : []),
    `npm install --no-save ${NPM_FLAGS}`,
  ],
};

const pnpm: Installer = {
  name: "pnpm",
  locks: ["pnpm-lock.yaml"],
  isUsed: shownBy(/^pnpm@/, ["node_modules/.modules.yaml", "pnpm-workspace.yaml"]),
  commands: (_, frozen) => [
    `pnpm install ${frozen ? "--frozen-lockfile" : "--no-lockfile"} --prefer-offline --config.confirm-modules-purge=false`,
  ],
};

const isBerry = (project: Project): boolean =>
  /^__metadata:/m.test(project.files.text(inFolder(project.folder, "yarn.lock")) ?? "") ||
  shownBy(/^yarn@(?!1\.)/, [".yarnrc.yml"])(project);

const yarn: Installer = {
  name: "Yarn",
  locks: ["yarn.lock"],
  isUsed: shownBy(/^yarn@/, ["node_modules/.yarn-integrity", ".yarnrc.yml"]),
  commands: (project, frozen) => [
    isBerry(project)
      ? `yarn install ${frozen ? "--immutable" : "--no-immutable"}`
      : `yarn install ${frozen ? "--frozen-lockfile" : "--pure-lockfile"} --prefer-offline --non-interactive`,
  ],
};

const bun: Installer = {
  name: "Bun",
  locks: ["bun.lock", "bun.lockb"],
  isUsed: shownBy(/^bun@/, ["node_modules/.bun"]),
  commands: (_, frozen) => [`bun install ${frozen ? "--frozen-lockfile" : "--no-save"}`],
};

const installers = [npm, pnpm, yarn, bun];

function workspaceGlobs(files: FolderFiles, folder: string): string[] {
  const workspaces = valueAt(manifestIn(files, folder), ["workspaces"]);
  const ofPnpm = parsed(parseYaml, files.text(inFolder(folder, "pnpm-workspace.yaml")));
  return [workspaces, valueAt(workspaces, ["packages"]), valueAt(ofPnpm, ["packages"])].flatMap(stringsIn);
}

/**
 * A package that has no lock file, workspace or packages of its own is a fixture or a `file:` dependency of the one
 * around it, and is installed from there.
 */
function rootOf(path: string, files: FolderFiles): string | undefined {
  const own = folderOf(path);
  const packages = upFrom(own).filter((folder) => holdsAny(files, folder, ["package.json", "pnpm-workspace.yaml"]));
  const workspaceOf = (member: string): string | undefined =>
    upFrom(member)
      .slice(1)
      .find((root) => isMemberOf(root, workspaceGlobs(files, root), member));
  const marks = [...installers.flatMap(({ locks }) => locks), "node_modules"];
  const roots = packages.map((folder) => workspaceOf(folder) ?? (holdsAny(files, folder, marks) ? folder : undefined));
  return roots.find((root) => root !== undefined) ?? packages.at(-1);
}

export const javascript: Ecosystem = {
  manifests: [
    {
      pattern: /(^|\/)package\.json$/,
      dependencies: (text, isMember) => valuesAt(parsed(JSON.parse, text), isMember ? MEMBER_KEYS : DEPENDENCY_KEYS),
    },
    { pattern: /(^|\/)pnpm-workspace\.yaml$/, dependencies: (text) => parsed(parseYaml, text) },
  ],
  installers,
  rootOf,
};
