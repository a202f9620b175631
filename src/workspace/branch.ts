import { Refusal } from "../system/errors.ts";
import type { Git } from "../system/git.ts";

export const branchOf = (name: string): string => `proofloop/${name}`;

export const currentBranch = (git: Git): string | undefined =>
  git.ask(["symbolic-ref", "--quiet", "HEAD"])?.replace(/^refs\/heads\//, "");

export function headOf(git: Git): string {
  const head = git.resolve("HEAD^{commit}");
  if (head) return head;
  throw new Refusal(
    "This repository has no commit to start from.",
    'Commit its files, or run `git commit --allow-empty -m "Start"`.',
  );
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
