// The commits that a merge brings, and how the user's uncommitted work is taken out of them. No ref or file changes here.

import type { Git } from "../../system/git.ts";
import type { LoopBranch } from "../loop-branch.ts";
import { holdsUncommitted, uncommittedMessage } from "../start-branch.ts";

/** The loop's commit of the user's uncommitted work. */
export interface UncommittedCommit {
  commit: string;
  parent: string;
  files: string[];
  /** Those of the files that no later commit changes. */
  untouched: string[];
}

export interface Incoming {
  /** The user's commit, the loop's, and where they parted. */
  head: string;
  tip: string;
  fork: string;
  /** Oldest first, without that of the uncommitted work. */
  commits: string[];
  uncommitted?: UncommittedCommit;
  /** The plan, in which the loop only marks items, and how to mark the same ones in another version, if that can be read. */
  plan?: { path: string; tick(text: string): Promise<string | undefined> };
}

const linesOf = (text: string): string[] => text.split("\n").filter(Boolean);

/** The commits after `commit` that lead to `tip`, oldest first, each followed by its parents. */
const builtOn = (git: Git, commit: string, tip: string): string[][] =>
  linesOf(git.run(["rev-list", "--reverse", "--topo-order", "--ancestry-path", "--parents", `${commit}..${tip}`])).map(
    (line) => line.split(" "),
  );

export function incomingCommits({ git, trees }: LoopBranch, head: string, tip: string, fork: string): Incoming {
  const all = linesOf(git.run(["rev-list", "--reverse", "--topo-order", `${head}..${tip}`]));
  const commit = all.findLast((id) => holdsUncommitted(git, id));
  const incoming = { head, tip, fork, commits: all.filter((id) => id !== commit) };
  if (!commit) return incoming;
  const parent = git.run(["rev-parse", `${commit}^`]);
  const files = trees.changedPaths(parent, commit);
  const touched = builtOn(git, commit, tip).flatMap(([id = ""]) => trees.changedPaths(commit, id));
  // A file and a folder of one name cannot be taken apart.
  const meets = (one: string, other: string): boolean => `${one}/`.startsWith(`${other}/`);
  const changed = [...new Set(touched)];
  const untouched = files.filter((path) => !changed.some((other) => meets(path, other) || meets(other, path)));
  return { ...incoming, uncommitted: { commit, parent, files, untouched } };
}

/** The tree of `commit`, with the files `left` as they were before the user's uncommitted work. */
export const treeWithout = (branch: LoopBranch, { uncommitted }: Incoming, commit: string, left: string[]): string =>
  branch.trees.mix(branch.treeOf(commit), uncommitted?.parent ?? commit, left);

/**
 * Merges the loop's tree with one of the user's. Where both hold the uncommitted work and went on from there, that work is
 * their base. Where they conflict in the plan, as a tick does with a new box beside it, the user's plan gets the ticks.
 */
export async function mergeTrees(
  { trees }: LoopBranch,
  { uncommitted, plan }: Incoming,
  { base, loops, users }: { base: string; loops: string; users: string },
): Promise<{ tree: string; conflicts: string[] }> {
  const plain = trees.merge(base, users, loops);
  const shared = plain.conflicts.filter((path) => uncommitted?.files.includes(path));
  const { tree, conflicts } =
    uncommitted && shared.length > 0 ? trees.merge(trees.mix(base, uncommitted.commit, shared), users, loops) : plain;
  const text = plan && conflicts.includes(plan.path) ? trees.texts(users, [plan.path]).get(plan.path) : undefined;
  const ticked = text && (await plan?.tick(text));
  if (!plan || !ticked) return { tree, conflicts };
  return {
    tree: trees.rewrite(tree, new Map([[plan.path, ticked]])),
    conflicts: conflicts.filter((path) => path !== plan.path),
  };
}

/** Signed if the user's commits are. */
export function writeCommit(git: Git, tree: string, parents: string[], message: string, authorOf?: string): string {
  const signs = git.ask(["config", "--type=bool", "commit.gpgsign"]) === "true";
  const author = authorOf ? git.run(["rev-list", "-1", "--format=%an%n%ae%n%aI", authorOf]) : "";
  const [, name, email, date] = author.split("\n");
  return git.run(["commit-tree", ...(signs ? ["-S"] : []), ...parents.flatMap((id) => ["-p", id]), tree], {
    input: message,
    env: authorOf ? { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date } : {},
  });
}

export const messageOfCommit = (git: Git, commit: string): string =>
  `${git.run(["rev-list", "-1", "--format=%B", commit]).replace(/^.*\n/, "")}\n`;

/** Writes the loop's commits again without the files `left`, and returns the last. */
export function commitsWithout(branch: LoopBranch, incoming: Incoming, left: string[]): string {
  const [{ git }, { uncommitted, tip }] = [branch, incoming];
  if (!uncommitted || left.length === 0) return tip;
  const { commit, parent, files } = uncommitted;
  const needed = files.filter((path) => !left.includes(path));
  const first =
    needed.length > 0
      ? writeCommit(git, treeWithout(branch, incoming, commit, left), [parent], uncommittedMessage(needed), commit)
      : parent;
  const copies = new Map([[commit, first]]);
  for (const [id = "", ...parents] of builtOn(git, commit, tip)) {
    const onto = parents.map((old) => copies.get(old) ?? old);
    copies.set(id, writeCommit(git, treeWithout(branch, incoming, id, left), onto, messageOfCommit(git, id), id));
  }
  return copies.get(tip) ?? tip;
}
