// Where the loop's branch starts when the maker has a folder of its own.
import type { Git } from "../system/git.ts";
import { firstFew, oneLine } from "../system/text.ts";
import { branchStart, currentBranch } from "./branch.ts";
import type { CheckoutView } from "./checkout.ts";
import type { LoopBranch } from "./loop-branch.ts";

const TRAILER = "Proofloop-Uncommitted: true";

export interface StartRequest {
  /** The base branch of the last campaign. */
  base?: string;
  /** That campaign goes on. */
  ongoing: boolean;
  /** One of its iterations is unfinished, so the branch must stay where it is. */
  midIteration: boolean;
  fresh: boolean;
  /** Start from the commit, without the uncommitted work. */
  committed: boolean;
  /** Nobody is there, so the run keeps to the last campaign's base branch whatever is checked out. */
  scheduled: boolean;
}

export interface Started {
  /** The branch's tip before. Undefined if it is new. */
  before?: string;
  /** Its work has been merged, so it starts again. */
  merged: boolean;
  /** Whether the uncommitted work is on the branch. */
  hasUncommitted: boolean;
}

export const holdsUncommitted = (git: Git, commit: string): boolean =>
  git.run(["cat-file", "commit", commit]).endsWith(`\n${TRAILER}`);

export const uncommittedMessage = (files: string[]): string =>
  `Add the work that was uncommitted when the loop started\n\n${firstFew(files, 20, oneLine)}\n\n${TRAILER}\n`;

function commitUncommitted({ git }: LoopBranch, { head, tree, files }: CheckoutView): string {
  const env = git.identity();
  return git.run(["commit-tree", "-p", head, tree], { input: uncommittedMessage(files), env });
}

/** Creates the branch, or moves it on once it has been merged. Work that is not merged is never left without a branch. */
export function startBranch(branch: LoopBranch, view: CheckoutView, request: StartRequest): Started {
  const { git } = branch;
  const { ongoing, fresh, committed, scheduled } = request;
  const [current, tip] = [currentBranch(git), branch.find()];
  const remembered =
    (current === branch.name || (!fresh && (ongoing || scheduled))) &&
    request.base &&
    git.resolve(`refs/heads/${request.base}`);
  branch.base = remembered ? request.base : current === branch.name ? undefined : current;
  const from = remembered || view.head;
  const takesUncommitted = !ongoing && !committed && from === view.head && view.files.length > 0;

  // The user's checkout still has what such a commit holds, so nothing is lost with it.
  const isSpare = !!tip && !ongoing && holdsUncommitted(git, tip.commit);
  const stays = tip && (request.midIteration || (current === branch.name && !fresh));
  const { commit, retire } = stays
    ? { commit: tip.commit, retire: undefined }
    : branchStart(git, branch.name, from, fresh || isSpare);
  const isSame = isSpare && tip?.tree === view.tree && git.resolve(`${tip.commit}^`) === from;
  const start =
    takesUncommitted && commit === from ? (isSame && tip ? tip.commit : commitUncommitted(branch, view)) : commit;
  if (start !== tip?.commit) {
    if (retire)
      git.run([
        "update-ref",
        isSpare ? `refs/${branch.name}/uncommitted-${retire.tip.slice(0, 8)}` : retire.ref,
        retire.tip,
      ]);
    branch.detachCheckout();
    branch.move(tip?.commit, start);
  }
  return {
    before: tip?.commit,
    merged: !!tip && !isSpare && !fresh && commit === from,
    hasUncommitted: start !== commit,
  };
}
