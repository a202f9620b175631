// A contract with a goal and no criteria has one all the same, which a planner divides.

import { oneLine } from "../system/text.ts";
import { type Criterion, criterionFrom } from "./schema.ts";

export const GOAL_ID = "goal";
/** In characters. A prompt quotes no more of a goal. */
export const GOAL_LIMIT = 60_000;
const CLAIM_LIMIT = 200;

export const claimOf = (goal: string): string =>
  (goal.length <= CLAIM_LIMIT && oneLine(goal, CLAIM_LIMIT)) || "All that the goal asks for is done.";

export const goalCriterion = (goal: string): Criterion =>
  criterionFrom({
    id: GOAL_ID,
    claim: claimOf(goal),
    failsIf: "Something that the goal asks for is missing, done only in part, or does not work.",
  });

/** The ids whose answers bear on a criterion: its own, and that of the goal or item which it is a part of. */
export const lineageOf = ({ id, planned }: Criterion): string[] => (planned ? [planned.whole, id] : [id]);
