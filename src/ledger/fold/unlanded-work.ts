// Whose unlanded work lies on top of the tree.

import type { Campaign } from "../state.ts";
import { historyOf, pinAt } from "../state.ts";
import type { Rules } from "./rules.ts";

/** Whatever changes the tree next is this criterion's. */
export function beginWork(campaign: Campaign, criterion: string): void {
  if (campaign.unlandedWork?.criterion === criterion) return;
  const { tree: from, proofs, binding, remarks, pin, allowed } = campaign;
  campaign.unlandedWork = {
    criterion,
    from,
    before: { proofs: new Map(proofs), binding: new Set(binding), remarks, pin, allowed },
  };
}

function end(campaign: Campaign): void {
  campaign.unlandedWork = undefined;
}

export const UNLANDED_WORK_RULES: Rules = {
  inCampaign: {
    "iteration-started": (campaign, { criterion }) => beginWork(campaign, criterion),
    shelved(campaign, { criterion, ref, tree }) {
      Object.assign(historyOf(campaign, criterion), {
        shelved: { ref, from: tree, to: campaign.tree },
        since: undefined,
      });
      Object.assign(campaign, campaign.unlandedWork?.before, { tree, unlandedWork: undefined });
    },
    kept(campaign, { ref, conflicting }) {
      if (!conflicting) return;
      const { criterion, from, to } = conflicting;
      Object.assign(historyOf(campaign, criterion), { shelved: { ref, from, to, conflicts: true }, since: undefined });
    },
    verdict(campaign, { criterion, verdict }) {
      if (verdict === "pass") historyOf(campaign, criterion).shelved = undefined;
    },
    landed: end,
    bookkeeping: end,

    "tree-changed"(campaign, { by, beneath }) {
      const { unlandedWork } = campaign;
      if (by !== "person") return;
      // In place a person has built on the work, so it can no longer be taken out whole.
      if (!unlandedWork || !beneath) return end(campaign);
      // Without the work, the judge files are pinned as the person has them, and not as the referee or a planner has.
      const isSamePin =
        campaign.allowed === unlandedWork.before.allowed && !campaign.plans.parts.has(unlandedWork.criterion);
      const pin = isSamePin ? campaign.pin : pinAt(beneath);
      campaign.unlandedWork = {
        ...unlandedWork,
        from: beneath,
        before: { ...unlandedWork.before, pin, proofs: new Map() },
      };
    },
  },
};
