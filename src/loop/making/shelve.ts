// A commit holds the whole tree, so a criterion's unfinished work waits on a ref of its own while another has its turn.

import type { Campaign } from "../../ledger/state.ts";
import { historyOf, ownerOfWork } from "../../ledger/state.ts";
import type { LoopBranch } from "../../workspace/loop-branch.ts";
import type { Journal } from "../journal.ts";
import { campaignOf } from "../journal.ts";
import type { Merged } from "./conflicts.ts";
import { mergeWork, withMarkers } from "./conflicts.ts";

/** Takes the unlanded work out of the tree, unless its criterion is among those that are `next`. Says whether there was any. */
export function shelve(journal: Pick<Journal, "ledger">, branch: LoopBranch, next: string[]): boolean {
  const campaign = campaignOf(journal);
  const [criterion, from] = [
    ownerOfWork(campaign) ?? campaign.plans.testing,
    campaign.unlandedWork?.from ?? campaign.tree,
  ];
  if (!criterion || next.includes(criterion)) return false;
  journal.ledger.record({
    type: "shelved",
    criterion,
    ref: branch.keep(campaign.tree, `shelved-${criterion}`),
    tree: from,
  });
  return true;
}

/** The campaign's tree with the criterion's shelved work, if it has any, and with markers where that conflicts. */
export function withShelvedWork(
  campaign: Campaign,
  branch: LoopBranch,
  criterion: string,
  plan: string | undefined,
): Merged | undefined {
  const { shelved } = historyOf(campaign, criterion);
  if (!shelved || !branch.has(shelved.to)) return undefined;
  return withMarkers(branch.trees, mergeWork(branch.trees, shelved, campaign.tree, plan), campaign.tree);
}
