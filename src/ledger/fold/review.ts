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
    verdict(campaign, event, state) {
      historyOf(campaign, event.criterion).opinions = undefined;
      state.verdicts.set(event.criterion, event);
      campaign.judgedAt = campaign.iterations;
      if (event.verdict === "fail") historyOf(campaign, event.criterion).fails++;
    },
  },
};
