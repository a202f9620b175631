import { existsSync, lstatSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Git } from "../../system/git.ts";
import { RAW_FLAGS, rawChanges, SUBMODULE } from "./raw-diff.ts";

/** How the files on disk differ from an index. */
export interface Scan {
  /** The files to read again, in the order that `git update-index` needs. */
  paths: string[];
  /** The untracked repositories inside this one, whose content is their own. Each ends in a slash. */
  repositories: string[];
}

/** A link to a repository is only a link. */
const isRepositoryAt = (folder: string): boolean => existsSync(join(folder, ".git")) && lstatSync(folder).isDirectory();

function liesUnder(path: string, folders: Set<string>): boolean {
  const parent = dirname(path);
  return parent !== "." && (folders.has(parent) || liesUnder(parent, folders));
}

// Unlike `ls-files -m`, this asks for the files' times on every core.
const TOUCHED: string[] = ["diff-files", ...RAW_FLAGS, "--ignore-submodules=dirty"];
const untracked = (rules: string): string[] => ["ls-files", "-z", "-o", `--exclude-from=${rules}`];

/** Looks at every file, so it costs about one `git status`. Only the rules in the file `rules` ignore anything. */
export const scan = (git: Git, rules: string): Scan => scanFrom(git, git.fields(TOUCHED), git.fields(untracked(rules)));

/** The same, with git's two walks side by side. */
export const scanAbreast = async (git: Git, rules: string): Promise<Scan> =>
  scanFrom(git, ...(await Promise.all([git.fieldsLater(TOUCHED), git.fieldsLater(untracked(rules))])));

function scanFrom(git: Git, records: string[], others: string[]): Scan {
  const [touched, created] = [rawChanges(records), new Set(others)];
  // A file that became a folder must go before its content comes. A link that replaces a folder takes its files along.
  const changed = touched.filter(({ path }) => !liesUnder(path, created));
  // git does not call a repository untracked while the index has a file of that name.
  const inPlaceOfFiles = changed.filter(
    ({ path, oldMode }) => oldMode !== SUBMODULE && isRepositoryAt(join(git.cwd, path)),
  );
  const { files = [], repositories = [] } = Object.groupBy(created, (path) =>
    path.endsWith("/") ? "repositories" : "files",
  );
  return {
    paths: [...changed.map(({ path }) => path), ...files],
    repositories: [...repositories, ...inPlaceOfFiles.map(({ path }) => `${path}/`)],
  };
}
