import { delimiter, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type {
  CopyNeeds,
  CopyPlace,
  Ecosystem,
  FolderFiles,
  Installer,
  InstallProject,
  ManifestChange,
} from "proofloop/sdk";
import { parse } from "smol-toml";
import { editableNeeds } from "./editable.ts";
import {
  EXTRAS,
  GROUPS,
  listsAt,
  mainRequirements,
  optionalRequirements,
  PYPROJECT,
  packageOf,
  packagesIn,
  REQUIREMENTS_FILE,
  requirementLines,
} from "./python-requirements.ts";
import { shortfalls } from "./python-shortfalls.ts";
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
import { formatCommand, shellWord } from "./support/shell.ts";
import { valueAt } from "./support/tables.ts";
import { environmentOf } from "./virtual-environment.ts";

const DEPENDENCY_KEYS = `project.dependencies project.optional-dependencies project.requires-python dependency-groups
  tool.uv tool.poetry.dependencies tool.poetry.dev-dependencies tool.poetry.group tool.poetry.extras tool.poetry.source
  tool.setuptools.dynamic.dependencies tool.setuptools.dynamic.optional-dependencies`;
const SETUP_FILE = /(^|\/)setup\.(py|cfg)$/;
const USUAL_REQUIREMENTS = ["base", "prod", "dev", "test"]
  .flatMap((use) => [
    `requirements-${use}.txt`,
    `requirements_${use}.txt`,
    `${use}-requirements.txt`,
    `requirements/${use}.txt`,
  ])
  .concat("requirements.txt");

const pyprojectIn = (files: FolderFiles, folder: string): unknown =>
  parsed(parse, files.text(inFolder(folder, "pyproject.toml")));

/**
 * Uninstalls the packages that the changed files name no longer, unless one of the files `kept` does. An exact sync
 * would also remove the extras that the user chose to install, and often the test runner with them.
 */
function uninstall(project: InstallProject, kept: string[]): string[] {
  const { folder, files, changes } = project;
  const paths = [...kept.map((name) => inFolder(folder, name)), ...changes.map(({ path }) => path)];
  const needed = new Set(paths.flatMap((path) => packagesIn(path, files.text(path))));
  const named = new Set(changes.flatMap(({ path, before }) => packagesIn(path, before)));
  const gone = [...named].filter((name) => !needed.has(name));
  const environment = environmentOf(project);
  return environment && gone.length > 0 ? [environment.uninstall(gone)] : [];
}

/** `flag NAME` for each new or changed list at `keys`, such as an extra. */
const flagsForChanged = ({ changes }: InstallProject, flag: string, keys: string[]): string[] =>
  changes
    .filter(({ path }) => PYPROJECT.test(path))
    .flatMap(({ before, after }) => {
      const old = new Map(listsAt(before, keys));
      return listsAt(after, keys).filter(([name, list]) => !isDeepStrictEqual(old.get(name), list));
    })
    .flatMap(([name]) => [flag, name]);

/** Whether only a build of the package tells what it requires, or where from. */
function mustBuild({ folder, files }: InstallProject): boolean {
  const pyproject = pyprojectIn(files, folder);
  const has = (...keys: string[]): boolean => valueAt(pyproject, keys) !== undefined;
  if (typeof pyproject === "string" || has("tool", "uv", "sources")) return true;
  if (has("project")) return stringsIn(valueAt(pyproject, ["project", "dynamic"])).includes("dependencies");
  return has("build-system") || holdsAny(files, folder, ["setup.py"]);
}

/** The new requirements of extras and groups. One that names the project itself would fetch a namesake. */
function addedOptions({ before, after }: ManifestChange): string[] {
  const old = optionalRequirements(before);
  const itself = packageOf(String(valueAt(parsed(parse, after), ["project", "name"])));
  return optionalRequirements(after).filter((line) => !old.includes(line) && packageOf(line) !== itself);
}

/** What pip is to install for a changed package. A build fetches a build tool, so it is avoided where it can be. */
function packageArguments(project: InstallProject): string[] {
  const pyprojects = project.changes.filter(({ path }) => PYPROJECT.test(path));
  if (pyprojects.length === 0 && !project.changes.some(({ path }) => SETUP_FILE.test(path))) return [];
  const main = mustBuild(project) ? ["-e", "."] : pyprojects.flatMap(({ after }) => mainRequirements(after));
  return [...main, ...pyprojects.flatMap(addedOptions)];
}

const pip: Installer = {
  name: "pip",
  inCopy: { marks: ["pyproject.toml", "setup.py"], needs: editableNeeds },
  locks: [],
  commands: (project) => {
    const { folder, files, changes } = project;
    const environment = environmentOf(project);
    if (!environment) return [];
    const changed = changes.filter(({ path }) => REQUIREMENTS_FILE.test(path)).map(({ path }) => wayTo(folder, path));
    const lists = [...new Set(["requirements.txt", ...changed])].filter((name) => holdsAny(files, folder, [name]));
    // One run each, because pip refuses to mix requirements that have hashes with those that have none.
    const installs = [...lists.map((name) => ["-r", name]), packageArguments(project)];
    return [
      ...uninstall(project, ["pyproject.toml", ...USUAL_REQUIREMENTS]),
      ...installs.filter((words) => words.length > 0).map((words) => environment.install(words)),
    ];
  },
  env: {
    PIP_REQUIRE_VIRTUALENV: "1",
    PIP_USER: "0",
    PIP_NO_INPUT: "1",
    PIP_DISABLE_PIP_VERSION_CHECK: "1",
    UV_LINK_MODE: "copy",
  },
};

const UV_ENV = { UV_PROJECT_ENVIRONMENT: ".venv", UV_LINK_MODE: "copy" };
const UV_FROM_CACHE = "uv sync --frozen --offline --inexact";

/**
 * To `uv run` a copied project is a changed one, and it would ask the index for the tool to build it with. So the copy
 * is built from uv's cache first. Where the cache does not suffice, `uv run` is left to do that.
 */
function uvNeeds(folders: string[], copy: CopyPlace): CopyNeeds {
  const chosen = copy.env.UV_PROJECT_ENVIRONMENT;
  const isShared = !!chosen && !copy.isInCheckout(resolve(copy.checkout, chosen));
  const synced = folders.filter((folder) => holdsAny(copy.files, folder, [".venv/pyvenv.cfg"]));
  const command = `${UV_FROM_CACHE} --all-packages || ${UV_FROM_CACHE} || true`;
  return {
    env: isShared ? UV_ENV : { UV_LINK_MODE: "copy" },
    installs: synced.map((folder) => ({ folder, command, env: UV_ENV })),
  };
}

const uv: Installer = {
  name: "uv",
  locks: ["uv.lock"],
  commands: (project, frozen) => {
    const sync = formatCommand([
      ...["uv", "sync", ...(frozen ? ["--locked"] : []), "--inexact", "--all-packages"],
      ...flagsForChanged(project, "--extra", EXTRAS),
      ...flagsForChanged(project, "--group", GROUPS),
    ]);
    // uv has no --prefer-offline, and asks the index for the project's build tool even when its cache has one.
    return [`{ ${sync} --offline 2>/dev/null || ${sync}; }`, ...uninstall(project, ["uv.lock"])];
  },
  env: UV_ENV,
  inCopy: { marks: ["uv.lock"], needs: uvNeeds },
};

const POETRY_ENV = {
  // In conda's base environment, Poetry would disregard VIRTUAL_ENV.
  CONDA_DEFAULT_ENV: "",
  POETRY_VIRTUALENVS_CREATE: "true",
  POETRY_VIRTUALENVS_IN_PROJECT: "true",
  POETRY_NO_INTERACTION: "1",
};
const DEACTIVATE = "unset VIRTUAL_ENV CONDA_PREFIX;";

/**
 * An environment outside the project is not copied, and it imports the checkout's source. Where the user has one, the
 * copy gets a .venv in its place. An active environment counts only for the project in which the loop runs.
 */
function ownEnvironments(folders: string[], copy: CopyPlace): CopyNeeds {
  const { files, env } = copy;
  const lacking = folders.filter((folder) => !environmentOf({ folder, files }));
  if (lacking.length === 0) return {};
  const current = upFrom(copy.project).find((folder) => lacking.includes(folder));
  const active = env.VIRTUAL_ENV ?? (env.CONDA_DEFAULT_ENV === "base" ? undefined : env.CONDA_PREFIX);
  const own = current !== undefined && active ? join(copy.root, current, ".venv") : undefined;
  const path = own && [join(own, "bin"), join(own, "Scripts"), copy.relocate(env.PATH ?? "")].join(delimiter);
  const lock = (folder: string): string =>
    isCommitted(files, inFolder(folder, "poetry.lock")) ? "" : "poetry lock &&";
  return {
    env: { POETRY_VIRTUALENVS_IN_PROJECT: "true", ...(own && { VIRTUAL_ENV: own, PATH: path }) },
    installs: lacking.map((folder) => ({
      folder,
      command: `${DEACTIVATE} ${lock(folder)} poetry install`,
      env: POETRY_ENV,
      onlyIf: `${folder === current ? "" : DEACTIVATE} poetry env info --path`,
    })),
  };
}

/** Poetry installs into whichever environment is active, and otherwise into one in its cache. */
const poetry: Installer = {
  name: "Poetry",
  locks: ["poetry.lock"],
  commands: (project, frozen) => {
    const environment = environmentOf(project);
    if (!environment) return frozen ? ["poetry check --lock"] : [];
    const inside = (words: string[]): string =>
      `VIRTUAL_ENV="$PWD"/${shellWord(environment.path)} ${formatCommand(["poetry", ...words])}`;
    return [
      ...(frozen ? [] : [inside(["lock"])]),
      ...uninstall(project, ["poetry.lock"]),
      inside(["install", ...flagsForChanged(project, "--extras", EXTRAS)]),
    ];
  },
  env: POETRY_ENV,
  inCopy: { marks: ["poetry.lock"], needs: ownEnvironments },
};

function rootOf(path: string, files: FolderFiles): string {
  const own = folderOf(path).replace(/(^|\/)requirements$/, "");
  const isWorkspace = (root: string): boolean => {
    const listed = (key: string): string[] =>
      stringsIn(valueAt(pyprojectIn(files, root), ["tool", "uv", "workspace", key]));
    return isMemberOf(root, [...listed("members"), ...listed("exclude").map((glob) => `!${glob}`)], own);
  };
  return upFrom(own).slice(1).find(isWorkspace) ?? own;
}

const optionsIn = (setupCfg: string): string[] =>
  setupCfg
    .split(/^(?=\[)/m)
    .filter((section) => /^\[options(\.extras_require)?]/.test(section))
    .flatMap(requirementLines);

export const python: Ecosystem = {
  shortfalls,
  manifests: [
    { pattern: PYPROJECT, dependencies: (text) => valuesAt(parsed(parse, text), DEPENDENCY_KEYS) },
    { pattern: REQUIREMENTS_FILE, dependencies: requirementLines },
    { pattern: /(^|\/)constraints[\w.-]*\.txt$/, dependencies: requirementLines },
    { pattern: /(^|\/)setup\.cfg$/, dependencies: optionsIn },
    { pattern: /(^|\/)setup\.py$/, dependencies: (text) => (/_requires?\b/.test(text) ? text : "") },
  ],
  installers: [pip, uv, poetry],
  rootOf,
  installsInto: (path, files) => holdsAny(files, path, ["pyvenv.cfg"]),
};
