// Takes over a campaign that another clone has advanced.

import type { Contract } from "../contract/schema.ts";
import { eventsOf, ledgerFile, mirrorFile, readState } from "../ledger/read.ts";
import { writeWhole } from "../system/files.ts";
import type { Git } from "../system/git.ts";
import type { Paths } from "../system/loop-paths.ts";
import { currentBranch } from "../workspace/branch.ts";
import { writeShown } from "../workspace/in-place/shown.ts";
import { LoopBranch } from "../workspace/loop-branch.ts";
import { openCheckout } from "./observer.ts";

/** Moves the loop's branch, and the user's checkout if it has the branch, to `tip`. */
async function receiveBranch(contract: Contract, paths: Paths, git: Git, tip: string): Promise<void> {
  const branch = new LoopBranch(git, paths);
  const [old, tree] = [branch.find()?.commit, branch.treeOf(tip)];
  if (old && old !== tip) git.run(["update-ref", `refs/${branch.name}/before-pull-${old.slice(0, 8)}`, old]);
  if (currentBranch(git) !== branch.name) {
    branch.detachCheckout();
    branch.move(old, tip);
    return writeShown(paths, { tree });
  }
  const opened = await openCheckout(contract, paths, readState(paths));
  opened.branch.move(old, tip);
  await opened.workspace.follow(tree);
}

/** Puts `ledger` in the place of this clone's, once it has been found whole. */
export async function receiveCampaign(
  contract: Contract,
  paths: Paths,
  git: Git,
  ledger: string,
  tip: string | undefined,
): Promise<void> {
  const incoming = `${mirrorFile(paths)}.incoming`;
  writeWhole(incoming, ledger);
  for (const _event of eventsOf(incoming));
  if (tip) await receiveBranch(contract, paths, git, tip);
  for (const file of [mirrorFile(paths), ledgerFile(paths)]) writeWhole(file, ledger);
}
