// From what a maker left in a folder to one tree.

import { cpSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { lstatOf } from "../system/files.ts";
import { digest } from "../system/hash.ts";
import type { Paths } from "../system/loop-paths.ts";
import { removeAll } from "../system/paths.ts";
import { secretFilesAmong } from "./checkout.ts";
import { declaredSubmodules } from "./copies/gitmodules.ts";
import type { FolderObserver, Turn } from "./folder.ts";
import { removePlaceholders } from "./placeholders.ts";
import type { Disk } from "./trees/disk.ts";

/**
 * Turns each repository that the maker created inside the project into plain files. Otherwise no commit would hold them.
 * Its history goes to the vault.
 */
function flatten(root: string, repositories: string[], vault: string, observer: FolderObserver): void {
  for (const path of repositories) {
    const history = join(root, path, ".git");
    const ref = join(vault, "repositories", `${Date.now()}-${digest(path)}.git`);
    cpSync(history, ref, { recursive: true, verbatimSymlinks: true });
    removeAll(history);
    observer.kept(ref, `The repository that the maker created in ${path}`);
  }
}

/** The ignored files that count as work and were written during the turn. */
async function outputsIn(disk: Disk, paths: Paths, { outputs, startedAt, head }: Turn): Promise<string[]> {
  const globs = outputs.globs
    .map((glob) => posix.join(paths.prefix, glob).replace(/\/$/, ""))
    .flatMap((glob) => [`:(glob)${glob}`, `:(glob)${glob}/**`]);
  const listed = globs.length > 0 ? disk.git.fields(["ls-files", "-z", "-o", "--", ...globs]) : [];
  const written = [...new Set([...listed, ...(await disk.untracked()).filter(outputs.also)])].filter((path) => {
    const stats = lstatOf(join(disk.git.cwd, path));
    return stats?.isFile() && stats.ctimeMs >= startedAt;
  });
  const secret = new Set(secretFilesAmong(disk.git, paths, head, written));
  return written.filter((path) => !secret.has(path));
}

/** `known` are the nested repositories that were there before the maker. Undefined where nobody can tell. */
export async function makersFiles(
  disk: Disk,
  paths: Paths,
  turn: Turn,
  known: string[] | undefined,
  observer: FolderObserver,
): Promise<string> {
  const root = disk.git.cwd;
  removePlaceholders(disk, paths.prefix, turn);
  await disk.snapshot();
  const created = known ? disk.repositories.filter((path) => !known.includes(path)) : [];
  const declared = new Set(created.length > 0 ? declaredSubmodules(root) : []);
  const submodules = created.map((path) => path.slice(0, -1)).filter((path) => declared.has(path));
  // A file in the place of .git belongs to a worktree, whose history lies elsewhere.
  const loose = created.filter(
    (path) => !declared.has(path.slice(0, -1)) && statSync(join(root, path, ".git")).isDirectory(),
  );
  flatten(root, loose, paths.vault, observer);
  if (loose.length > 0) await disk.snapshot();
  disk.unreadable.refuseNew();
  return disk.include([...submodules, ...(await outputsIn(disk, paths, turn))]);
}
