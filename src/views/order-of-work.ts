// What `proofloop plan` shows: every criterion in its order, with the tests that a planner wrote for it. Pure.

import type { Status } from "../ledger/criterion-state.ts";
import { criterionStates } from "../ledger/criterion-state.ts";
import type { LedgerEvent, Reason } from "../ledger/events.ts";
import { hasBegun, partOf, plansIn } from "../ledger/planning.ts";
import type { State } from "../ledger/state.ts";
import { oneLine, plain } from "../system/text.ts";
import { describeEvent } from "./event-lines.ts";
import type { Listed, PlanReport } from "./plan.ts";
import { partLines, planReport } from "./plan.ts";
import { callsWords } from "./report/cost.ts";
import { shortHash } from "./words.ts";

export interface OrderOfWork {
  goal: string | null;
  criteria: (Listed & { status: Status })[];
  /** Null where no planner has been at work. */
  cost: PlanReport["cost"] | null;
  /** The git trees without and with the visible tests of the latest plan. */
  tests: { from: string; to: string } | null;
  /** No work has begun on that plan. */
  mayReturn: boolean;
  /** Set if planning ended without a plan. */
  reason?: Reason;
  detail?: string;
}

export function orderOfWork(state: State): OrderOfWork {
  const { campaign, ending, workspace } = state;
  const plan = plansIn(campaign?.plans).at(-1);
  const source = plan?.parts.at(-1)?.source;
  const criteria = criterionStates(state).flatMap(
    ({ id, claim, check, needs, status, toPlan, parts, partOf: whole }) => {
      const part = campaign && whole ? partOf(campaign.plans, id) : undefined;
      const { files = [], hidden = [], mustPass, failsIf } = part ?? {};
      const note = parts
        ? "the checker judges the whole once its parts are met"
        : toPlan && "planned when its turn comes";
      return { id, claim, status, needs: parts ? [] : needs, check, files, hidden, mustPass, failsIf, note };
    },
  );
  return {
    goal: campaign?.terms.goal ?? null,
    criteria,
    cost: planReport(campaign)?.cost ?? null,
    tests: source && workspace?.branch && source.from !== source.tree ? { from: source.from, to: source.tree } : null,
    mayReturn: !!campaign && !!plan && !hasBegun(campaign.plans, plan) && !campaign.met,
    reason: ending?.reason,
    detail: ending?.detail,
  };
}

export const orderText = ({ goal, criteria, cost, tests }: OrderOfWork): string =>
  plain(
    [
      "",
      `The plan for: ${oneLine(goal ?? "")}`,
      "",
      ...partLines(criteria),
      "",
      ...(tests ? [`Read the visible tests with \`git diff ${shortHash(tests.from)} ${shortHash(tests.to)}\`.`] : []),
      ...(cost ? [`Cost of planning: ${callsWords(cost)}.`] : []),
    ].join("\n"),
  );

/** Like a run's events, without the plan itself, which comes last. */
export const describePlanningEvent = (event: LedgerEvent, state: State): string | undefined =>
  event.type === "planned" ? undefined : describeEvent(event, state);
