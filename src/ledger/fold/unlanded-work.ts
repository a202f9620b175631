// Whose unlanded work lies on top of the tree, and whether the checker has turned it down.
import { type Campaign, historyOf } from "../state.ts";
import type { Rules } from "./rules.ts";

function end(campaign: Campaign): void {
  campaign.unlandedWork = undefined;
}

export const UNLANDED_WORK_RULES: Rules = {
  inCampaign: {
    "iteration-started"(campaign, { criterion, tree }) {
      if (campaign.unlandedWork?.criterion === criterion) return;
      const { proofs, binding, remarks } = campaign;
      campaign.unlandedWork = {
        criterion,
        from: tree,
        before: { proofs: new Map(proofs), binding: new Set(binding), remarks },
      };
    },
    verdict(campaign, { criterion, verdict, tree }) {
      const { unlandedWork } = campaign;
      if (unlandedWork?.criterion === criterion)
        unlandedWork.refuted = verdict !== "pass" && tree !== unlandedWork.from;
      if (verdict === "pass") historyOf(campaign, criterion).shelved = undefined;
    },
    shelved(campaign, { criterion, ref, tree }) {
      Object.assign(campaign, campaign.unlandedWork?.before, { tree, unlandedWork: undefined });
      Object.assign(historyOf(campaign, criterion), { shelved: ref, since: undefined });
    },
    landed: end,
    bookkeeping: end,
    // A person has built on the work, so it can no longer be taken out whole.
    accepted: end,
    "tree-changed"(campaign, { by }) {
      if (by === "person") end(campaign);
    },
  },
};
