import type { Payloads } from "../events.ts";
import { newPlans } from "../planning.ts";
import { type Campaign, historyOf, type Meter, pinAt } from "../state.ts";
import { type Rules, reopen } from "./rules.ts";

const emptyMeter = (): Meter => ({ unknownCalls: 0, maxCallCost: undefined, silent: 0, cut: 0 });

function newCampaign({ terms, tree, head, base, plans }: Payloads["campaign-started"], at: string): Campaign {
  return {
    startedAt: at,
    terms,
    baseline: { tree, head, base },
    tree,
    head,
    pin: pinAt(tree),
    remarks: [],
    rejected: [],
    rulings: new Map(),
    allowed: [],
    iterations: 0,
    calls: 0,
    trouble: { calls: 0, log: "" },
    judgedAt: 0,
    spent: { ms: 0, inputTokens: 0, outputTokens: 0, tokens: 0, usd: 0 },
    meters: { tokens: emptyMeter(), usd: emptyMeter() },
    proofs: new Map(),
    binding: new Set(),
    histories: new Map(),
    items: new Map(),
    plans: newPlans(plans),
    met: false,
  };
}

export const RUN_RULES: Rules = {
  always: {
    "run-started"(state, { workspace }) {
      state.workspace = workspace ?? state.workspace;
      state.ending = undefined;
      state.refusal = undefined;
      state.contractEdited = undefined;
      state.tookUncommitted = undefined;
    },
    uncommitted(state, { taken }) {
      state.tookUncommitted = taken;
    },
    "contract-edited"(state) {
      state.contractEdited = true;
    },
    "run-refused"(state, { detail }) {
      state.refusal = detail;
      state.run = undefined;
    },
    "run-paused"(state) {
      state.run = undefined;
    },
    "run-ended"(state, { reason, detail, awaits, merged, at }) {
      state.run = undefined;
      state.ending = { reason, detail, awaits, merged, at };
    },
    "campaign-started"(state, event) {
      state.campaign = newCampaign(event, event.at);
      if (state.tookUncommitted) state.campaign.baseline.uncommitted = true;
      for (const [id, { verdict }] of state.verdicts) if (verdict === "escalate") state.verdicts.delete(id);
    },
  },
  inCampaign: {
    "run-started"(campaign, { lostMs = 0, workspace }) {
      if (!campaign.met) campaign.spent.ms += lostMs;
      if (campaign.open && workspace) campaign.open.suspended = false;
      // The hook may have been mended since.
      campaign.landRefused = undefined;
      campaign.trouble.calls = 0;
    },
    "run-refused"(campaign, _event, state) {
      // A baseline taken with a broken set-up is worth nothing.
      if (campaign.calls === 0 && !campaign.met) state.campaign = undefined;
    },
    "run-ended"(campaign, { reason }, state) {
      if (reason !== "goal-met") return;
      campaign.met = true;
      state.makersInPlace = undefined;
    },
    "contract-changed"(campaign, { terms }, state) {
      for (const { id, observe } of terms.criteria) if (!observe) historyOf(campaign, id).observed = undefined;
      campaign.terms = terms;
      for (const gauge of Object.values(campaign.meters)) Object.assign(gauge, { silent: 0, cut: 0 });
      reopen(campaign, state);
    },
    "contract-followed"(campaign, { terms }) {
      campaign.terms = terms;
    },
    merged(campaign) {
      campaign.merged = campaign.landed?.commit;
    },
    "branch-moved"(campaign, { head }) {
      campaign.head = head;
    },
    "tree-changed"(campaign, { tree, by }, state) {
      campaign.tree = tree;
      if (by === "person") reopen(campaign, state);
    },
    bookkeeping(campaign, { from, tree, commit }, { verdicts }) {
      Object.assign(campaign, { tree, head: commit });
      for (const [key, proof] of campaign.proofs) if (proof.tree === from) campaign.proofs.set(key, { ...proof, tree });
      for (const [id, verdict] of verdicts) if (verdict.tree === from) verdicts.set(id, { ...verdict, tree });
    },
  },
};
