import { historyOf, pinAt } from "../state.ts";
import { type Rules, reopen } from "./rules.ts";
import { beginWork } from "./unlanded-work.ts";

export const JUDGE_RULES: Rules = {
  inCampaign: {
    pinned(campaign, { tree }) {
      campaign.pin = pinAt(tree);
    },
    baseline({ pin }, { definition, record }) {
      pin.records.set(definition, record);
    },
    ruling({ rulings }, { key, ruling, quote, reason }) {
      rulings.set(key, { ruling, quote, reason });
    },
    allowed(campaign, { iteration, criterion, files, quote, source, tree }) {
      campaign.pin = pinAt(tree);
      campaign.allowed = [...campaign.allowed, { iteration, criterion, files, quote, source }];
    },
    landed(campaign, { commit }) {
      campaign.allowed = campaign.allowed.map((change) => ({ commit, ...change }));
    },
    remarks(campaign, { remarks, watch }) {
      campaign.earlierRemarks = campaign.remarks;
      campaign.remarks = watch ? [...remarks, watch.summary] : remarks;
    },
    accepted(campaign, { iteration, criterion, tree }, state) {
      beginWork(campaign, criterion);
      Object.assign(campaign, { tree, pin: pinAt(tree) });
      campaign.remarks = [
        `A person accepted the attempt of iteration ${iteration}, with its changes to the judge files.`,
      ];
      campaign.rejected = campaign.rejected.filter((attempt) => attempt.iteration !== iteration);
      const history = historyOf(campaign, criterion);
      Object.assign(history, { attempts: history.attempts + 1, shelved: undefined });
      reopen(campaign, state);
    },
  },
};
