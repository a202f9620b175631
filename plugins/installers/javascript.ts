import { join } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import type { CopyNeeds, CopyPlace, Ecosystem, FolderFiles, Installer, InstallProject } from "proofloop/sdk";
import { parse as parseYaml } from "yaml";
import { shortfalls } from "./javascript-shortfalls.ts";
import {
  folderOf,
  holdsAny,
  inFolder,
  isCommitted,
  isMemberOf,
  parsed,
  stringsIn,
  upFrom,
  valuesAt,
  wayTo,
} from "./support/lookup.ts";
import { formatCommand } from "./support/shell.ts";
import { isTable, valueAt } from "./support/tables.ts";

const PACKAGE_JSON = /(^|\/)package\.json$/;
const DEPENDENCY_KEYS = `dependencies devDependencies optionalDependencies peerDependencies peerDependenciesMeta
  dependenciesMeta overrides resolutions workspaces catalog catalogs patchedDependencies trustedDependencies pnpm`;
/** The packages of a workspace are linked to each other by these. */
const MEMBER_KEYS = `${DEPENDENCY_KEYS} name version bin`;

const manifestIn = (files: FolderFiles, folder: string): unknown =>
  parsed(JSON.parse, files.text(inFolder(folder, "package.json")));

/** The `packageManager` field decides. Without it, the files that only this tool leaves do. */
const shownBy =
  (packageManager: RegExp, marks: string[]) =>
  ({ folder, files }: InstallProject): boolean => {
    const named = valueAt(manifestIn(files, folder), ["packageManager"]);
    return typeof named === "string" ? packageManager.test(named) : holdsAny(files, folder, marks);
  };

/** The keys of a table of packages. A name that would lead out of node_modules is none. */
const namesIn = (packages: unknown): string[] =>
  Object.keys(isTable(packages) ? packages : {}).filter((name) => /^(@[\w.-]+\/)?\w[\w.-]*$/.test(name));

const packagesIn = (manifest: string | undefined): string[] =>
  ["dependencies", "devDependencies", "optionalDependencies"].flatMap((key) =>
    namesIn(valueAt(parsed(JSON.parse, manifest), [key])),
  );

interface Removal {
  name: string;
  /** The folder of the file that named the package. */
  owner: string;
}

/** The packages that a changed package.json asks for no longer. */
const undeclared = ({ changes }: InstallProject): Removal[] =>
  changes
    .filter(({ path }) => PACKAGE_JSON.test(path))
    .flatMap(({ path, before, after }) => {
      const declared = packagesIn(after);
      return packagesIn(before).flatMap((name) => (declared.includes(name) ? [] : { name, owner: folderOf(path) }));
    });

const NPM_FLAGS = "--prefer-offline --no-audit --no-fund";

/** Without a lock file, neither `npm install` nor `npm prune` removes a package that is no longer declared. */
function npmUninstall(project: InstallProject): string[] {
  const declared = packagesIn(project.files.text(inFolder(project.folder, "package.json")));
  const names = undeclared(project).flatMap(({ name }) => (declared.includes(name) ? [] : name));
  return names.length > 0 ? [`npm uninstall --no-save ${NPM_FLAGS} ${formatCommand(names)}`] : [];
}

const npm: Installer = {
  name: "npm",
  locks: ["package-lock.json", "npm-shrinkwrap.json"],
  isUsed: shownBy(/^npm@/, ["node_modules/.package-lock.json"]),
  // A real `npm ci` would delete node_modules and fetch every package again.
  commands: (project, frozen) => [
    ...(frozen ? [`npm ci --dry-run --ignore-scripts ${NPM_FLAGS}`] : npmUninstall(project)),
    `npm install --no-save ${NPM_FLAGS}`,
  ],
};

/** With any other store than the one that it used before, pnpm deletes node_modules and fetches every package again. */
function storeOf(files: FolderFiles, folder: string): string | undefined {
  const store = valueAt(parsed(parseYaml, files.text(inFolder(folder, "node_modules/.modules.yaml"))), ["storeDir"]);
  return typeof store === "string" ? store.replace(/[\\/]v\d+$/, "") : undefined;
}

function sameStore({ folder, files }: InstallProject): string[] {
  const store = storeOf(files, folder);
  return store ? ["--store-dir", store] : [];
}

/** An agent's own installs must copy too. pnpm 10 reads npm's variables, and later releases read their own. */
function pnpmSettings(folders: string[], { files, relocate }: CopyPlace): CopyNeeds {
  if (folders.length === 0) return {};
  const store = folders.map((folder) => storeOf(files, folder)).find(Boolean);
  const settings = Object.entries({ package_import_method: "copy", ...(store && { store_dir: relocate(store) }) });
  const variables = ["npm", "pnpm"].flatMap((tool) =>
    settings.map(([name, value]) => [`${tool}_config_${name}`, value]),
  );
  return { env: Object.fromEntries(variables) };
}

const pnpm: Installer = {
  name: "pnpm",
  locks: ["pnpm-lock.yaml"],
  isUsed: shownBy(/^pnpm@/, ["node_modules/.modules.yaml", "pnpm-workspace.yaml"]),
  commands: (project, frozen) => [
    formatCommand([
      ...["pnpm", "install", frozen ? "--frozen-lockfile" : "--no-lockfile", "--prefer-offline"],
      ...["--package-import-method=copy", "--config.confirm-modules-purge=false", ...sameStore(project)],
    ]),
  ],
  inCopy: { marks: ["pnpm-lock.yaml", "pnpm-workspace.yaml"], needs: pnpmSettings },
};

const isBerry = (project: InstallProject): boolean =>
  /^__metadata:/m.test(project.files.text(inFolder(project.folder, "yarn.lock")) ?? "") ||
  shownBy(/^yarn@(?!1\.)/, [".yarnrc.yml"])(project);

const berryInstall = (frozen: boolean): string => `yarn install ${frozen ? "--immutable" : "--no-immutable"}`;

/** Plug'n'Play's map names Yarn's cache by a relative path, which leads nowhere from a folder at another depth. */
function newPackageMaps(folders: string[], { files }: CopyPlace): CopyNeeds {
  const mapped = folders.filter((folder) =>
    [".pnp.cjs", ".pnp.js"].some((map) => files.isIgnored?.(inFolder(folder, map))),
  );
  return {
    installs: mapped.map((folder) => ({
      folder,
      command: berryInstall(isCommitted(files, inFolder(folder, "yarn.lock"))),
    })),
  };
}

const yarn: Installer = {
  name: "Yarn",
  locks: ["yarn.lock"],
  isUsed: shownBy(/^yarn@/, ["node_modules/.yarn-integrity", ".yarnrc.yml"]),
  commands: (project, frozen) => [
    isBerry(project)
      ? berryInstall(frozen)
      : `yarn install ${frozen ? "--frozen-lockfile" : "--pure-lockfile"} --prefer-offline --non-interactive`,
  ],
  inCopy: { marks: ["yarn.lock"], needs: newPackageMaps },
};

/** The packages that left bun.lock, among them those that only a removed package needed. */
function leftBunLock({ folder, changes }: InstallProject): Removal[] {
  const { before, after } = changes.find(({ path }) => path === inFolder(folder, "bun.lock")) ?? {};
  const [old = [], kept = []] = [before, after].map((text) => namesIn(valueAt(parsed(parseJsonc, text), ["packages"])));
  return old.filter((name) => !kept.includes(name)).map((name) => ({ name, owner: folder }));
}

/** Bun leaves a package that is no longer declared in place. It puts one back that another package still needs. */
function deleteUndeclared(project: InstallProject): string[] {
  const { folder, files } = project;
  const paths = [...undeclared(project), ...leftBunLock(project)].flatMap(({ name, owner }) =>
    [folder, owner].map((holder) => inFolder(holder, `node_modules/${name}`)),
  );
  const present = [...new Set(paths)].filter((path) => files.exists(path)).map((path) => wayTo(folder, path));
  return present.length > 0 ? [formatCommand(["rm", "-rf", "--", ...present])] : [];
}

const bun: Installer = {
  name: "Bun",
  locks: ["bun.lock", "bun.lockb"],
  isUsed: shownBy(/^bun@/, ["node_modules/.bun"]),
  commands: (project, frozen) => [
    ...deleteUndeclared(project),
    `bun install ${frozen ? "--frozen-lockfile" : "--no-save"} --backend=copyfile`,
  ],
  // No variable tells Bun to copy, so the files that an agent installs are linked to a cache that is the copy's alone.
  inCopy: {
    marks: ["bun.lock", "bun.lockb", "bunfig.toml"],
    needs: (folders, { own }) => (folders.length > 0 ? { env: { BUN_INSTALL_CACHE_DIR: join(own, "bun-cache") } } : {}),
  },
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
  shortfalls,
  manifests: [
    {
      pattern: PACKAGE_JSON,
      dependencies: (text, isMember) => valuesAt(parsed(JSON.parse, text), isMember ? MEMBER_KEYS : DEPENDENCY_KEYS),
    },
    { pattern: /(^|\/)pnpm-workspace\.yaml$/, dependencies: (text) => parsed(parseYaml, text) },
  ],
  installers,
  rootOf,
  installsInto: (path) => /(^|\/)(node_modules|\.yarn|\.pnpm-store|\.pnp\.[\w.]+)$/.test(path),
};
