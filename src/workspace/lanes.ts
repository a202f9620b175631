// The worktrees in which a crew's makers work side by side, and the merge of what they made.
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { Git, GitError, OWN_IDENTITY } from "../system/git.ts";
import { Disk } from "./trees/disk.ts";
import { Workspace } from "./workspace.ts";

const folderOf = (main: Workspace, lane: number): string => join(main.paths.home, "lanes", String(lane));

/** The lane's workspace as it is, or undefined if it has none. `tree` is what its files are measured against. */
export function findLane(main: Workspace, lane: number, tree: string): Workspace | undefined {
  const [folder, scratch] = [folderOf(main, lane), join(main.paths.vault, "lanes", String(lane))];
  if (!existsSync(join(folder, ".git"))) return undefined;
  mkdirSync(scratch, { recursive: true });
  const git = new Git(folder, main.git.env);
  const disk = new Disk(git, scratch, []);
  disk.track(tree);
  disk.pinIgnoreRules({ unlessPinned: true });
  return new Workspace({ paths: main.paths, isolation: "worktree", git, disk, branch: main.branch });
}

/** A lane that holds `tree`. Its ignored files, such as installed dependencies, stay from its last use. */
export function openLane(main: Workspace, lane: number, tree: string): Workspace {
  const [folder, head] = [folderOf(main, lane), main.head()];
  if (!existsSync(join(folder, ".git")))
    main.git.run(["worktree", "add", "--quiet", "--force", "--detach", folder, head]);
  const workspace = findLane(main, lane, tree);
  if (!workspace) throw new GitError(`git made no worktree at ${folder}.`);
  workspace.restore(tree, `lane-${lane}`);
  workspace.git.run(["update-ref", "--no-deref", "HEAD", head]);
  workspace.git.run(["read-tree", "--reset", head]);
  workspace.disk.pinIgnoreRules();
  return workspace;
}

/** The merge of two trees that both came from `base`, or the paths on which they conflict. */
export function mergeTrees(
  git: Git,
  base: string,
  ours: string,
  theirs: string,
): { tree: string; conflicts: string[] } {
  if (ours === base) return { tree: theirs, conflicts: [] };
  const commit = (tree: string, ...parent: string[]): string =>
    git.run(["commit-tree", "--no-gpg-sign", ...parent, "-m", "Merge", tree], { env: OWN_IDENTITY });
  const fork = commit(base);
  const sides = [ours, theirs].map((tree) => commit(tree, "-p", fork));
  const { status, stdout, stderr } = git.attempt([
    "merge-tree",
    "--write-tree",
    "-z",
    "--name-only",
    "--no-messages",
    ...sides,
  ]);
  if (status !== 0 && status !== 1)
    throw new GitError(`git merge-tree, which needs git 2.38, failed: ${stderr.trim()}`);
  const [tree = "", ...filePaths] = stdout.split("\0").filter(Boolean);
  return { tree, conflicts: status === 0 || filePaths.length > 0 ? filePaths : ["a renamed folder"] };
}
