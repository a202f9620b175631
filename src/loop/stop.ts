// When a run ends, and why. Pure.

import type { Spending } from "../agents/cost.ts";
import { charged } from "../agents/cost.ts";
import { GOAL_ID } from "../contract/goal-criterion.ts";
import type { Budget } from "../contract/schema.ts";
import { type CriterionState, isSettled, parkedAmong } from "../ledger/criterion-state.ts";
import type { Ending, Reason } from "../ledger/events.ts";
import type { Meter } from "../ledger/state.ts";
import { formatDuration } from "../system/duration.ts";
import { counted } from "../system/text.ts";
import { pick } from "./pick.ts";

export const EXIT_CODES: Record<Reason, number> = {
  "goal-met": 0,
  "nothing-to-do": 0,
  budget: 10,
  stalled: 11,
  "needs-human": 12,
  stopped: 250,
};

export interface StopInput extends Spending {
  criteria: CriterionState[];
  iterations: number;
  /** Gates that were green and are red. */
  brokenGates: string[];
  /** The branch holds the current tree. */
  landed: boolean;
  /** Why the operator stopped the loop. */
  stopRequest?: string;
  /** The run is to work only if something is red, and has called no agent. */
  ifRed?: boolean;
  /** The criterion whose work has not landed. */
  owner?: string;
  /** The contract has gates, and each is green. */
  gatesAreGreen?: boolean;
}

const isBlind = ({ silent, cut, maxCallCost }: Meter): boolean => silent > 0 || (cut > 1 && !maxCallCost);

export const outOfTime = (budget: Budget): Ending => ({
  reason: "budget",
  detail: `The ${formatDuration(budget.time)} of running time are used up.`,
});

/** A stop that a person asked for stays until it is lifted, unlike that of a signal or a check. */
export const stoppedOnRequest = (request: string): Ending => ({ reason: "stopped", detail: request, awaits: "resume" });

/** Why no agent may be called now, if none may. */
export function spendingLimit({ budget, spent, meters }: Spending): Ending | undefined {
  if (spent.ms >= budget.time) return outOfTime(budget);
  for (const [cap, unit] of [
    ["tokens", "tokens"],
    ["usd", "dollars"],
  ] as const) {
    const [limit, used] = [budget[cap], charged(spent[cap], meters[cap])];
    if (limit === undefined || used < limit) continue;
    return { reason: "budget", detail: `${Number(used.toFixed(4))} of ${limit} ${unit} are used.` };
  }
  const blind = (["usd", "tokens"] as const).find((cap) => budget[cap] !== undefined && isBlind(meters[cap]));
  if (!blind) return undefined;
  const detail = `budget.${blind} cannot be enforced, because an agent did not report that figure. Have it write to $PROOFLOOP_USAGE_FILE, give it prices if it reports tokens, or remove the cap from the contract.`;
  return { reason: "needs-human", detail };
}

const isQuiet = ({ check, measure, proof, status, verdict, history }: CriterionState): boolean =>
  (check === undefined && !measure?.aim.target ? isSettled(status) : proof?.green === true) &&
  status !== "parked" &&
  status !== "stalled" &&
  verdict?.verdict !== "fail" &&
  (history.attempts === 0 || status === "met");

export function deadEnd(criteria: CriterionState[]): Ending {
  const questions = parkedAmong(criteria).map(({ criterion, question }) => `${criterion}: ${question}`);
  if (questions.length > 0) return { reason: "needs-human", detail: questions.join("\n") };
  const stalled = criteria.filter(({ status }) => status === "stalled");
  const lines = stalled.map(({ id, history, proof }) =>
    `${id}: ${counted(history.repeatedFailures, "attempt")} in a row brought no new evidence. ${proof?.blocked ?? ""}`.trimEnd(),
  );
  return { reason: "stalled", detail: lines.join("\n") || "The proven work is not on the branch." };
}

/** The one reason for which the run ends now, or undefined if it goes on. */
export function stopReason(input: StopInput): Ending | undefined {
  const { criteria, brokenGates, landed, budget, iterations } = input;
  if (input.stopRequest) return stoppedOnRequest(input.stopRequest);
  if (brokenGates.length > 0) {
    const detail = `A gate that was green is red without any attempt in the tree to blame: ${brokenGates.join(", ")}. Mend it, or start again with \`proofloop run --fresh\`.`;
    return { reason: "needs-human", detail };
  }
  // Until the goal has a plan, its gates are its only checks.
  const isUnplanned = ({ id, toPlan, parts, status }: CriterionState): boolean =>
    id === GOAL_ID && !!toPlan && !parts && status === "open" && !!input.gatesAreGreen;
  if (input.ifRed && landed && criteria.every((criterion) => isQuiet(criterion) || isUnplanned(criterion))) {
    return { reason: "nothing-to-do", detail: "Every check is green, and no finding or question is open." };
  }
  if (landed && criteria.every(({ status }) => status === "met")) {
    return { reason: "goal-met", detail: `${counted(criteria.length, "criterion", "criteria")} proven and verified.` };
  }
  const step = pick(criteria, input.owner);
  if (!step) return deadEnd(criteria);
  if (step.action === "iterate" && iterations >= budget.iterations) {
    return { reason: "budget", detail: `${iterations} of ${counted(budget.iterations, "iteration")} used.` };
  }
  return spendingLimit(input);
}
