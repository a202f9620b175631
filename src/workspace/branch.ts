import type { Git } from "../system/git.ts";

export const branchOf = (name: string): string => `proofloop/${name}`;

export const currentBranch = (git: Git): string | undefined =>
  git.ask(["symbolic-ref", "--quiet", "HEAD"])?.replace(/^refs\/heads\//, "");

/** Holds the empty commit that stands for the checkout of a repository with none. The user's branch gets it only by a merge. */
const EMPTY_START = "refs/proofloop-start";

export const findHead = (git: Git): string | undefined => git.resolve("HEAD^{commit}") ?? git.resolve(EMPTY_START);

export function headOf(git: Git): string {
  const head = findHead(git);
  if (head) return head;
  const env = git.identity();
  const commit = git.run(["commit-tree", "-m", "Start the project", git.run(["mktree"], { input: "" })], { env });
  git.run(["update-ref", EMPTY_START, commit]);
  return commit;
}

/** Where two commits parted. Work that began before the user's first commit has parted from it at the empty start. */
export function forkOf(git: Git, head: string, tip: string): string | undefined {
  return git.ask(["merge-base", head, tip]) ?? git.ask(["merge-base", EMPTY_START, tip]);
}

/** Whether the work of `tip` has reached `base`: by a merge, a rebase or a squash. */
export function isMerged(git: Git, tip: string, base: string): boolean {
  const fork = git.ask(["merge-base", tip, base]);
  if (!fork || fork === base) return fork === tip;
  if (fork === tip || !git.run(["cherry", base, tip]).includes("+")) return true;
  const patchIds = (patches: string): string[] =>
    git
      .run(["patch-id", "--stable"], { input: patches })
      .split("\n")
      .map((line) => line.slice(0, line.indexOf(" ")));
  const [whole] = patchIds(git.raw(["diff-tree", "-p", fork, tip]));
  const commits = git.raw(["rev-list", "--no-merges", "--max-count=500", `${fork}..${base}`]);
  return !!whole && patchIds(git.raw(["diff-tree", "-p", "--stdin"], { input: commits })).includes(whole);
}

export interface BranchStart {
  commit: string;
  /** The branch's old tip, where starting at `commit` leaves it behind, and the ref that must hold it from now on. */
  retire?: { tip: string; ref: string };
}

/**
 * Where the loop's branch starts when `from` is the commit that the user is on.
 * It follows `from` once its work is merged. Until then it is never reset: `fresh` gives it another name.
 */
export function branchStart(git: Git, branch: string, from: string, fresh: boolean): BranchStart {
  const tip = git.resolve(`refs/heads/${branch}`);
  if (!tip || tip === from) return { commit: from };
  const suffix = tip.slice(0, 8);
  if (isMerged(git, tip, from)) return { commit: from, retire: { tip, ref: `refs/${branch}/merged-${suffix}` } };
  return fresh ? { commit: from, retire: { tip, ref: `refs/heads/${branch}-${suffix}` } } : { commit: tip };
}
