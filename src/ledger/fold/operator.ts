import { proofOf } from "../criterion-state.ts";
import { judgesHiddenTests } from "../planning.ts";
import { type Campaign, historyOf, type State } from "../state.ts";
import { type Rules, reopen } from "./rules.ts";

const KEPT = 10;

/** Green work would go straight to the checker, though its maker may need the reply to finish it. */
function reply(campaign: Campaign, state: State, only?: string): void {
  for (const { id, definition } of campaign.terms.criteria) {
    const history = historyOf(campaign, id);
    const asked = id === (only ?? id) && history.parked?.by === "maker";
    if (asked && proofOf(campaign, definition)?.green !== false) history.unheard = true;
  }
  reopen(campaign, state, only);
}

export const OPERATOR_RULES: Rules = {
  always: {
    steered({ operator }, { text }) {
      operator.steering = [...operator.steering, text].slice(-KEPT);
    },
    answered({ operator, campaign }, event) {
      const by = campaign?.histories.get(event.criterion)?.parked?.by;
      const mayQuoteHidden =
        !!campaign && (by === "checker" || by === "core") && judgesHiddenTests(campaign.plans, event.criterion);
      operator.answers = [...operator.answers, mayQuoteHidden ? { ...event, mayQuoteHidden } : event].slice(-KEPT);
    },
    "steering-file"({ operator }, { content }) {
      operator.steeringFile = content;
    },
    landed({ operator }, { tree }) {
      operator.committed = tree;
    },
    bookkeeping({ operator }, { from, tree }) {
      if (operator.committed === from) operator.committed = tree;
    },
    approved({ operator }, { tree }) {
      operator.approved.add(tree);
    },
    "delivery-started"({ operator }, { tree }) {
      operator.deliveries.set(tree, "started");
    },
    "delivery-ended"({ operator }, { tree, live }) {
      if (live) operator.deliveries.set(tree, "live");
    },
    "run-ended"({ operator }, { reason }) {
      if (reason === "goal-met") Object.assign(operator, { steering: [], answers: [], committed: undefined });
    },
  },
  inCampaign: {
    steered: (campaign, _event, state) => reply(campaign, state),
    answered: (campaign, { criterion }, state) => reply(campaign, state, criterion),
    "steering-file"(campaign, { content, betweenRuns }, state) {
      if (content && betweenRuns) reply(campaign, state);
    },
    attempt(campaign) {
      if (campaign.open) historyOf(campaign, campaign.open.criterion).unheard = false;
    },
  },
};
