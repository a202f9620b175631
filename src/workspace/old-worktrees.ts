// A stored campaign may have its unfinished work in linked worktrees under `.proofloop/`, where releases up to 725efcc kept it.

import { cpSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { entriesIn, isFile, readText } from "../system/files.ts";
import { Git } from "../system/git.ts";
import type { Paths } from "../system/loop-paths.ts";
import { removeAll } from "../system/paths.ts";
import { headOf } from "./branch.ts";
import type { FolderObserver } from "./folder.ts";
import type { LoopBranch } from "./loop-branch.ts";
import { Disk } from "./trees/disk.ts";

/** Saves the files of each under a ref, and moves it out of the project. Returns their trees, by the name of the folder that replaces it. */
export async function retireOldWorktrees(
  paths: Paths,
  branch: LoopBranch,
  tree: string | undefined,
  observer: FolderObserver,
): Promise<Map<string, string>> {
  const lanes = entriesIn(join(paths.home, "lanes")).map((folder): [string, string] => [
    `lane-${basename(folder)}`,
    folder,
  ]);
  const trees = new Map<string, string>();
  for (const [name, folder] of [["workspace", join(paths.home, "worktree")] as const, ...lanes]) {
    if (!isFile(join(folder, ".git"))) continue;
    const state = join(paths.vault, "old-worktrees", `${name}-${Date.now()}`);
    const disk = new Disk(new Git(folder, { GIT_DIR: branch.git.folder(), GIT_WORK_TREE: folder }), branch.trees, {
      state,
    });
    const head = branch.find()?.commit ?? headOf(branch.git);
    disk.track(tree && branch.has(tree) ? tree : head);
    const found = await disk.snapshot();
    trees.set(name, found);
    branch.keep(found, `old-${name}`, head);
    const registered = readText(join(folder, ".git")).replace("gitdir: ", "").trim();
    cpSync(folder, join(state, "files"), {
      recursive: true,
      verbatimSymlinks: true,
      filter: (path) => basename(path) !== "node_modules",
    });
    removeAll(join(branch.git.folder({ shared: true }), "worktrees", basename(registered)));
    removeAll(folder);
    branch.forget();
    observer.kept(join(state, "files"), `The worktree that was in ${relative(paths.project, folder)}`);
  }
  return trees;
}
