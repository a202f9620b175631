import { type Rules, reopen } from "./rules.ts";

const KEPT = 10;

export const OPERATOR_RULES: Rules = {
  always: {
    steered({ operator }, { text }) {
      operator.steering = [...operator.steering, text].slice(-KEPT);
    },
    answered({ operator }, event) {
      operator.answers = [...operator.answers, event].slice(-KEPT);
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
    steered: (campaign, _event, state) => reopen(campaign, state),
    answered: (campaign, { criterion }, state) => reopen(campaign, state, criterion),
    "steering-file"(campaign, { content, betweenRuns }, state) {
      if (content && betweenRuns) reopen(campaign, state);
    },
  },
};
