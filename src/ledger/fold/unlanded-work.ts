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
      const [history, entered] = [historyOf(campaign, criterion), campaign.plans.parts.get(criterion)?.entered];
      // A planner's tests alone are no work, and must not take the place of what is on the shelf already.
      if (campaign.tree !== entered) history.shelved = { ref, from: entered ?? tree, to: campaign.tree };
      history.since = undefined;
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
      const isPlanned = campaign.plans.parts.has(unlandedWork.criterion);
      const pin = campaign.allowed === unlandedWork.before.allowed && !isPlanned ? campaign.pin : pinAt(beneath);
      // No other check runs while a planner's tests fail, so only these proofs say which of them the work has to keep green.
      const proofs = new Map([...unlandedWork.before.proofs].filter(([, { green }]) => isPlanned && green));
      campaign.unlandedWork = {
        ...unlandedWork,
        from: beneath,
        before: { ...unlandedWork.before, pin, proofs },
      };
    },
  },
};
