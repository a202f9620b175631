import { existsSync, lstatSync } from "node:fs";
import { join, posix } from "node:path";
import { allRunners } from "../../host/runners.ts";
import { writeWhole } from "../../system/files.ts";
import type { Git } from "../../system/git.ts";
import { STATE_FOLDER } from "../../system/loop-paths.ts";
import { fitsCommandLine } from "./blobs.ts";
import { contentsOf } from "./nested.ts";
import { RAW_FLAGS, rawChanges, SUBMODULE } from "./raw-diff.ts";

/** How the files on disk differ from an index. */
export interface Scan {
  /** The files to read again, in the order that `git update-index` needs. */
  paths: string[];
  /** The repositories inside this one that are neither tracked nor ignored. Each ends in a slash. */
  repositories: string[];
  /** All that the index lacks, ignored or not. A folder with no tracked file stands for its content, and ends in a slash. */
  untracked: string[];
}

/** Dependencies and caches, which are nobody's work even where no rule says so. A project's own rules outrank these. */
const neverWork = (): string[] => [
  ...["node_modules/", ".venv/", "__pycache__/", ".DS_Store"],
  ...allRunners().flatMap(({ leaves = [] }) => leaves.map((folder) => `${folder}/`)),
];

/** The flags with which `git ls-files` knows what is ignored. They need a file, which is written into `folder`. */
export function ignoreFlags(folder: string): string[] {
  const file = join(folder, "never-work");
  if (!existsSync(file)) writeWhole(file, `${neverWork().join("\n")}\n`);
  return [`--exclude-from=${file}`, "--exclude-standard", `--exclude=${STATE_FOLDER}/`];
}

/** A link to a repository is only a link. */
const isRepositoryAt = (folder: string): boolean => existsSync(join(folder, ".git")) && lstatSync(folder).isDirectory();

/** Whether one of the folders above `path` is among `folders`. */
export function liesUnder(path: string, folders: { has(folder: string): boolean }): boolean {
  const parent = posix.dirname(path);
  return parent !== "." && (folders.has(parent) || liesUnder(parent, folders));
}

export const untrackedIn = (git: Git): Promise<string[]> => git.fieldsLater(["ls-files", "-z", "-o", "--directory"]);

/** What lies at `places`, and is neither in the index nor ignored. A repository stands for its content. */
function newAt(git: Git, flags: string[], places: string[]): string[] {
  if (places.length === 0) return [];
  // A name that is not UTF-8 has been misread, and would match nothing.
  const canName = fitsCommandLine(places) && !places.some((path) => path.includes("\ufffd"));
  return git.fields(["--literal-pathspecs", "ls-files", "-z", "-o", ...flags, "--", ...(canName ? places : [])]);
}

/** The same for the whole folder, with the files of each repository in its place. */
function newWithNested(git: Git, flags: string[]): string[] {
  const indexed = new Set(git.fields(["ls-files", "-z"]));
  return contentsOf(git, flags).files.filter((path) => !indexed.has(path));
}

export interface ScanRules {
  /** Tells the user's ignored files, which do not become work because their rule has gone. */
  isSpared?(path: string): boolean;
  /** The files of nested repositories count like any others. For a folder that has no repository of its own. */
  entersRepositories?: boolean;
}

/** Looks at every file, so it costs about one `git status`. */
export async function scan(
  git: Git,
  flags: string[],
  { isSpared = () => false, entersRepositories }: ScanRules,
): Promise<Scan> {
  // Unlike `ls-files -m`, diff-files asks for the files' times on every core.
  const [records, untracked] = await Promise.all([
    git.fieldsLater(["diff-files", ...RAW_FLAGS, "--ignore-submodules=dirty"]),
    untrackedIn(git),
  ]);
  const touched = rawChanges(records);
  // While the index has a file of some name, git does not list a folder of that name.
  const replaced = touched
    .filter(({ path, status }) => status === "D" && existsSync(join(git.cwd, path)))
    .map(({ path }) => path);
  const places = [...untracked.filter((path) => path.endsWith("/") || !isSpared(path)), ...replaced];
  const listed = entersRepositories ? newWithNested(git, flags) : newAt(git, flags, places);
  const created = new Set(listed.filter((path) => !isSpared(path.replace(/\/$/, ""))));
  // A file that became a folder must go before its content comes. A link that replaces a folder takes its files along.
  const changed = touched.filter(({ path }) => !liesUnder(path, created));
  const inPlaceOfFiles = changed.filter(
    ({ path, oldMode }) => !entersRepositories && oldMode !== SUBMODULE && isRepositoryAt(join(git.cwd, path)),
  );
  const { files = [], repositories = [] } = Object.groupBy(created, (path) =>
    path.endsWith("/") ? "repositories" : "files",
  );
  return {
    paths: [...changed.map(({ path }) => path), ...files],
    repositories: [...repositories, ...inPlaceOfFiles.map(({ path }) => `${path}/`)],
    untracked,
  };
}
