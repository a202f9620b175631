import { existsSync, lstatSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Git } from "../../system/git.ts";

/** How the files on disk differ from an index. */
export interface Scan {
  /** The files to read again, in the order that `git update-index` needs. */
  paths: string[];
  /** The untracked repositories inside this one, whose content is their own. Each ends in a slash. */
  repositories: string[];
}

const SUBMODULE = ":160000";

/** A link to a repository is only a link. */
const isRepositoryAt = (folder: string): boolean => existsSync(join(folder, ".git")) && lstatSync(folder).isDirectory();

function liesUnder(path: string, folders: Set<string>): boolean {
  const parent = dirname(path);
  return parent !== "." && (folders.has(parent) || liesUnder(parent, folders));
}

/** Looks at every file, so it costs about one `git status`. Only the rules in the file `rules` ignore anything. */
export function scan(git: Git, rules: string): Scan {
  // Unlike `ls-files -m`, this asks for the files' times on every core.
  const fields = git.fields(["diff-files", "-z", "--raw", "--ignore-submodules=dirty"]);
  const touched = fields.filter((_field, index) => index % 2 === 1);
  const created = new Set(git.fields(["ls-files", "-z", "-o", `--exclude-from=${rules}`]));
  // git does not call a repository untracked while the index has a file of that name.
  const inPlaceOfFiles = touched.filter(
    (path, index) =>
      !fields[2 * index]?.startsWith(SUBMODULE) && !liesUnder(path, created) && isRepositoryAt(join(git.cwd, path)),
  );
  const isRepository = (path: string): boolean => path.endsWith("/");
  // A file that became a folder must go before its content comes. A link that replaces a folder takes its files along.
  const changed = touched.filter((path) => !liesUnder(path, created));
  return {
    paths: [...changed, ...created].filter((path) => !isRepository(path)),
    repositories: [...[...created].filter(isRepository), ...inPlaceOfFiles.map((path) => `${path}/`)],
  };
}
