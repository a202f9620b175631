// Moves the user's checkout to the merged commit, beneath their staged and unstaged work.
// Nothing is stashed: every step leaves that work in the files and the index, so a killed merge can be given again.

import { copyFileSync, existsSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { lstatOf } from "../../system/files.ts";
import { type Git, nulSeparated } from "../../system/git.ts";
import { absentPaths } from "../checkout.ts";
import type { LoopBranch } from "../loop-branch.ts";
import { indexInfo } from "../trees/trees.ts";
import { type Incoming, mergeTrees } from "./commits.ts";

interface Step {
  from: string;
  to: string;
}

export interface CheckoutPlan {
  /** The paths that the merge changes and the user has not. */
  clean: Step;
  /** Those that both have changed, on disk and in the index. */
  files: Step;
  staged: Step;
  /** Those on which the user's uncommitted work conflicts with the merge. */
  conflicts: string[];
}

const foldersAbove = (path: string): string[] =>
  path.includes("/") ? [dirname(path), ...foldersAbove(dirname(path))] : [];

/** What is on disk at `paths`, or in their way. git itself would write over an ignored file. */
function filesAt(git: Git, paths: string[]): string[] {
  const isFolder = (path: string): boolean | undefined => lstatOf(join(git.cwd, path))?.isDirectory();
  const absent = new Set(absentPaths(git));
  const blockers = new Set(paths.flatMap(foldersAbove).filter((path) => isFolder(path) === false));
  const { folders = [], files = [] } = Object.groupBy(paths, (path) => (isFolder(path) ? "folders" : "files"));
  const within =
    folders.length > 0 ? git.fields(["--literal-pathspecs", "ls-files", "-z", "-o", "--", ...folders]) : [];
  const reachable = files.filter((path) => !absent.has(path) && !foldersAbove(path).some((up) => blockers.has(up)));
  return [...new Set([...reachable, ...blockers, ...within])];
}

function withSpareIndex<Result>(git: Git, file: string, work: (git: Git) => Result): Result {
  for (const stale of [file, `${file}.lock`]) rmSync(stale, { force: true });
  try {
    return work(git.with({ GIT_INDEX_FILE: file }));
  } finally {
    rmSync(file, { force: true });
  }
}

/** `taken` has the uncommitted files that `tree` holds. `spare` is a place for an index. Nothing of the user's changes. */
export async function planCheckout(
  branch: LoopBranch,
  incoming: Incoming,
  { tree, taken }: { tree: string; taken: string[] },
  spare: string,
): Promise<CheckoutPlan> {
  const [{ git, trees }, { head, uncommitted }] = [branch, incoming];
  const before = branch.treeOf(head);
  const changed = trees.changedPaths(before, tree);
  const index = withSpareIndex(git, spare, (own) => {
    if (existsSync(join(git.folder(), "index"))) copyFileSync(join(git.folder(), "index"), spare);
    return own.run(["write-tree"]);
  });
  const [disk, staged] = [trees.including(before, filesAt(git, changed)), trees.mix(before, index, changed)];
  const edited = new Set(trees.changedPaths(before, disk));
  const both = [...new Set([...edited, ...trees.changedPaths(before, staged)])];
  // What the user has done to a file since the loop took it is all that remains uncommitted.
  const since = taken.filter((path) => edited.has(path));
  const merged = trees.mix(before, tree, both);
  const base = trees.mix(before, uncommitted?.commit ?? before, since);
  const files = await mergeTrees(branch, incoming, { base, loops: merged, users: disk });
  const entries = await mergeTrees(branch, incoming, { base: before, loops: merged, users: staged });
  const inTheWay = both.filter((path) => !changed.includes(path));
  return {
    clean: { from: before, to: trees.mix(tree, before, both) },
    files: { from: disk, to: files.tree },
    staged: { from: staged, to: entries.tree },
    conflicts: inTheWay.length > 0 ? inTheWay : [...new Set([...files.conflicts, ...entries.conflicts])],
  };
}

/** Brings the files and the index to the merged commit. git refuses to write over a file that has changed since the plan. */
export function updateCheckout(branch: LoopBranch, { clean, files, staged }: CheckoutPlan, spare: string): void {
  const { git, trees } = branch;
  const readTree = (own: Git, { from, to }: Step, ...flags: string[]): void =>
    void own.run(["read-tree", "-m", "-u", "--no-recurse-submodules", ...flags, from, to]);
  git.attempt(["update-index", "-q", "--refresh"]);
  withSpareIndex(git, spare, (own) => {
    const rewritten = trees.changes(files.from, files.to).filter(({ status }) => status !== "added");
    own.run(["read-tree", files.from]);
    own.run(["update-index", "-z", "--remove", "--stdin"], { input: nulSeparated(rewritten.map(({ path }) => path)) });
    readTree(own, files, "--no-sparse-checkout", "--dry-run");
    readTree(git, clean);
    readTree(own, files, "--no-sparse-checkout");
  });
  git.run(["update-index", "-z", "--index-info"], { input: indexInfo(trees.changes(staged.from, staged.to)) });
  git.attempt(["update-index", "-q", "--refresh"]);
}
