import { existsSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { Refusal } from "./errors.ts";
import { findUp, withSlashes } from "./files.ts";
import { Git } from "./git.ts";
import { digest } from "./hash.ts";
import { makePrivateFolder } from "./permissions.ts";
import { userStateFolder } from "./user-folders.ts";

export const STATE_FOLDER = ".proofloop";

export interface Repository {
  root: string;
  gitDir: string;
}

/** Where one loop keeps things. */
export interface Paths {
  name: string;
  /** The contract's folder. */
  project: string;
  /** Undefined without version control. */
  repository: Repository | undefined;
  /** The project's path in its repository: empty, or ending in a slash. */
  prefix: string;
  /** `.proofloop/<name>`: the ledger, its logs and its views. */
  home: string;
  /** Out of reach of `git clean`: locks, the ledger's mirror, and what an agent must not read. */
  vault: string;
}

export function findRepository(folder: string): Repository | undefined {
  if (!findUp(".git", folder)) return undefined;
  const { status, stdout, stderr } = new Git(folder).attempt(["rev-parse", "--show-toplevel", "--absolute-git-dir"]);
  const [root, gitDir] = stdout.split("\n");
  if (status === 0 && root && gitDir) return { root: resolve(root), gitDir: resolve(gitDir) };
  if (stderr.includes("not a git repository (or any")) return undefined;
  throw new Refusal(`git cannot read the repository at ${folder}: ${stderr.trim()}`);
}

export const homeOf = (project: string, name: string): string => join(project, STATE_FOLDER, name);

export function pathsOf(folder: string, name: string): Paths {
  const project = realpathSync.native(folder);
  const repository = findRepository(project);
  const path = repository ? withSlashes(relative(repository.root, project)) : "";
  // A new folder at an old path is a new project, and does not inherit the old one's ledger.
  const { ino, birthtimeMs } = statSync(project);
  const vault = repository
    ? join(repository.gitDir, "proofloop", path ? `${name}-${digest(path)}` : name)
    : join(userStateFolder(), digest([project, ino, Math.floor(birthtimeMs)]), name);
  return { name, project, repository, prefix: path && `${path}/`, home: homeOf(project, name), vault };
}

export const pathsOfContract = ({ file, name }: { file: string; name: string }): Paths => pathsOf(dirname(file), name);

/** Creates the loop's folders, which only the user can read. `.proofloop` ignores itself, so the project's `.gitignore` stays untouched. */
export function prepare(paths: Paths): void {
  makePrivateFolder(paths.home);
  makePrivateFolder(paths.vault);
  const ignore = join(paths.project, STATE_FOLDER, ".gitignore");
  if (paths.home === homeOf(paths.project, paths.name) && !existsSync(ignore)) writeFileSync(ignore, "*\n");
}
