import { historyOf } from "../state.ts";
import type { Rules } from "./rules.ts";

export const REVIEW_RULES: Rules = {
  inCampaign: {
    observation(campaign, event) {
      const history = historyOf(campaign, event.criterion);
      const before = event.when === "after" && history.observed?.before;
      history.observed = { ...(before ? { before, after: event } : { before: event }), latest: event.digest };
    },
    opinion(campaign, event) {
      const history = historyOf(campaign, event.criterion);
      history.opinions = [...(history.opinions ?? []), event];
    },
    doubted(campaign, { criterion, tree, findings }) {
      historyOf(campaign, criterion).doubted = { tree, findings };
    },
    verdict(campaign, event, state) {
      const history = historyOf(campaign, event.criterion);
      history.opinions = undefined;
      history.doubted &&= { tree: event.tree, findings: [] };
      state.verdicts.set(event.criterion, event);
      campaign.judgedAt = campaign.iterations;
      // A verdict on files that no maker has touched says what is to do, and is no strike against anyone.
      if (event.verdict === "fail" && (history.attempts > 0 || campaign.open)) history.fails++;
    },
  },
};
