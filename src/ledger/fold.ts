// How events change the state. Nothing else does.

import { isByHand, type LedgerEvent } from "./events.ts";
import { CALL_RULES } from "./fold/call.ts";
import { ITEM_RULES } from "./fold/items.ts";
import { ITERATION_RULES } from "./fold/iteration.ts";
import { JUDGE_RULES } from "./fold/judge.ts";
import { MEASURE_RULES } from "./fold/measure.ts";
import { MEMORY_RULES } from "./fold/memory.ts";
import { OPERATOR_RULES } from "./fold/operator.ts";
import { PLANNING_RULES } from "./fold/planning.ts";
import { PROOF_RULES } from "./fold/proof.ts";
import { REVIEW_RULES } from "./fold/review.ts";
import { RUN_RULES } from "./fold/run.ts";
import { UNLANDED_WORK_RULES } from "./fold/unlanded-work.ts";
import type { Campaign, State } from "./state.ts";

const TOPICS = [
  CALL_RULES,
  ITEM_RULES,
  ITERATION_RULES,
  JUDGE_RULES,
  MEASURE_RULES,
  MEMORY_RULES,
  OPERATOR_RULES,
  PROOF_RULES,
  REVIEW_RULES,
  RUN_RULES,
  UNLANDED_WORK_RULES,
  PLANNING_RULES,
];

/** Several topics may have a rule for one type of event. */
function byType<Rule>(tables: (object | undefined)[]): Map<string, Rule[]> {
  const rules = new Map<string, Rule[]>();
  for (const [type, rule] of tables.flatMap((table = {}) => Object.entries(table)))
    rules.set(type, [...(rules.get(type) ?? []), rule]);
  return rules;
}

const ALWAYS = byType<(state: State, event: LedgerEvent) => void>(TOPICS.map(({ always }) => always));
const IN_CAMPAIGN = byType<(campaign: Campaign, event: LedgerEvent, state: State) => void>(
  TOPICS.map(({ inCampaign }) => inCampaign),
);

/** Time counts between the events of one run, and so never between runs, nor while one is suspended. */
function tick(state: State, event: LedgerEvent): void {
  const now = Date.parse(event.at);
  if (event.type === "run-started") state.run = { mark: event.mark, started: now, clock: now };
  if (!state.run || isByHand(event) || event.type === "ledger-restored") return;
  if (state.campaign && !state.campaign.met && !state.run.suspended)
    state.campaign.spent.ms += Math.max(0, now - state.run.clock);
  state.run.clock = now;
  state.run.suspended = event.type === "run-suspended";
}

/** Changes `state` by one event. A type that this release does not know changes nothing. */
export function apply(state: State, event: LedgerEvent): void {
  state.events++;
  tick(state, event);
  const isLull = event.type === "run-suspended" || event.type === "run-continued";
  if (!isByHand(event) && !isLull) state.waiting = event.type === "waiting" ? event : undefined;
  for (const rule of ALWAYS.get(event.type) ?? []) rule(state, event);
  for (const rule of IN_CAMPAIGN.get(event.type) ?? []) if (state.campaign) rule(state.campaign, event, state);
}
