import { isDeepStrictEqual } from "node:util";
import { parse } from "smol-toml";
import { formatCommand } from "../../system/command.ts";
import { valueAt } from "../../system/tables.ts";
import { shellWord } from "../../system/text.ts";
import type { Ecosystem, FolderFiles, Installer, Project } from "./installer.ts";
import { folderOf, holdsAny, inFolder, isMemberOf, parsed, stringsIn, upFrom, valuesAt, wayTo } from "./lookup.ts";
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
import { environmentOf } from "./virtual-environment.ts";

const DEPENDENCY_KEYS = `project.dependencies project.optional-dependencies project.requires-python dependency-groups
  tool.uv tool.poetry.dependencies tool.poetry.dev-dependencies tool.poetry.group tool.poetry.extras tool.poetry.source
  tool.setuptools.dynamic.dependencies tool.setuptools.dynamic.optional-dependencies`;
const SETUP_FILE = /(^|\/)setup\.(py|cfg)$/;
const USUAL_REQUIREMENTS = [
  "requirements.txt",
  "requirements-dev.txt",
  "requirements-test.txt",
  "dev-requirements.txt",
];

const pyprojectIn = (files: FolderFiles, folder: string): unknown =>
  parsed(parse, files.text(inFolder(folder, "pyproject.toml")));

/**
 * Uninstalls the packages that the changed files name no longer, unless one of the files `kept` does. An exact sync
 * would also remove the extras that the user chose to install, and often the test runner with them.
 */
function uninstall(project: Project, kept: string[]): string[] {
  const { folder, files, changes } = project;
  const paths = [...kept.map((name) => inFolder(folder, name)), ...changes.map(({ path }) => path)];
  const needed = new Set(paths.flatMap((path) => packagesIn(path, files.text(path))));
  const named = new Set(changes.flatMap(({ path, before }) => packagesIn(path, before)));
  const gone = [...named].filter((name) => !needed.has(name));
  const environment = environmentOf(project);
  return environment && gone.length > 0 ? [environment.pip("uninstall", gone)] : [];
}

/** `flag NAME` for each new or changed list at `keys`, such as an extra. */
const flagsForChanged = ({ changes }: Project, flag: string, keys: string[]): string[] =>
  changes
    .filter(({ path }) => PYPROJECT.test(path))
    .flatMap(({ before, after }) => {
      const old = new Map(listsAt(before, keys));
      return listsAt(after, keys).filter(([name, list]) => !isDeepStrictEqual(old.get(name), list));
    })
    .flatMap(([name]) => [flag, name]);

/** What pip is to install for a package. Building it would fetch a build tool, so that is done only where it must be. */
function packageArguments({ folder, files, changes }: Project): string[] {
  const change = changes.find(({ path }) => PYPROJECT.test(path) || SETUP_FILE.test(path));
  if (!change || !holdsAny(files, folder, ["pyproject.toml", "setup.py"])) return [];
  const [text, pyproject] = [files.text(inFolder(folder, "pyproject.toml")), pyprojectIn(files, folder)];
  const name = valueAt(pyproject, ["project", "name"]);
  const mustBuild =
    typeof pyproject === "string" ||
    valueAt(pyproject, ["tool", "uv", "sources"]) !== undefined ||
    stringsIn(valueAt(pyproject, ["project", "dynamic"])).includes("dependencies") ||
    (name === undefined &&
      (holdsAny(files, folder, ["setup.py", "setup.cfg"]) || !!valueAt(pyproject, ["tool", "poetry"])));
  const old = optionalRequirements(
    changes.find(({ path }) => PYPROJECT.test(path))?.before ?? (PYPROJECT.test(change.path) ? "" : text),
  );
  const added = optionalRequirements(text).filter(
    (line) => !old.includes(line) && packageOf(line) !== packageOf(String(name)),
  );
  return [...(mustBuild ? ["-e", "."] : mainRequirements(text)), ...added];
}

const pip: Installer = {
  name: "pip",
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
      ...installs.filter((words) => words.length > 0).map((words) => environment.pip("install", words)),
    ];
  },
  env: { PIP_REQUIRE_VIRTUALENV: "1", PIP_USER: "0", PIP_NO_INPUT: "1", PIP_DISABLE_PIP_VERSION_CHECK: "1" },
};

const uv: Installer = {
  name: "uv",
  locks: ["uv.lock"],
  commands: (project, frozen) => [
    formatCommand([
      ...["uv", "sync", ...(frozen ? ["--locked"] : []), "--inexact", "--all-packages"],
      ...flagsForChanged(project, "--extra", EXTRAS),
      ...flagsForChanged(project, "--group", GROUPS),
    ]),
    ...uninstall(project, ["uv.lock"]),
  ],
  env: { UV_PROJECT_ENVIRONMENT: ".venv" },
};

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
  env: { POETRY_VIRTUALENVS_CREATE: "true", POETRY_VIRTUALENVS_IN_PROJECT: "true", POETRY_NO_INTERACTION: "1" },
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
  manifests: [
    { pattern: PYPROJECT, dependencies: (text) => valuesAt(parsed(parse, text), DEPENDENCY_KEYS) },
    { pattern: REQUIREMENTS_FILE, dependencies: requirementLines },
    { pattern: /(^|\/)constraints[\w.-]*\.txt$/, dependencies: requirementLines },
    { pattern: /(^|\/)setup\.cfg$/, dependencies: optionsIn },
    { pattern: /(^|\/)setup\.py$/, dependencies: (text) => (/_requires?\b/.test(text) ? text : "") },
  ],
  installers: [pip, uv, poetry],
  rootOf,
};
