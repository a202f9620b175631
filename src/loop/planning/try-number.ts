// Tries the measure of a planner's criterion before the plan is reviewed.

import { measureOf } from "../../contract/measure.ts";
import { criterionFrom } from "../../contract/schema.ts";
import type { Part } from "../../ledger/events.ts";
import { measurementText } from "../../measure/words.ts";
import { Refusal } from "../../system/errors.ts";
import { measureAim } from "../measuring/prove.ts";
import type { Candidate } from "../proving/candidate.ts";

/** What it measures now, for the review, or why the criterion is of no use. Undefined if it is no number. */
export async function tryNumber(
  candidate: Candidate,
  { id, claim, number }: Part,
): Promise<{ shown: string } | { fault: string } | undefined> {
  const measure = number && measureOf(number);
  if (!measure) return undefined;
  try {
    const { measured, green, excerpt } = await measureAim(
      candidate,
      { id, measure, criterion: criterionFrom({ id, claim, ...number }) },
      false,
    );
    if (!measured?.values.length) return { fault: `"${id}": ${excerpt}` };
    const figure = measurementText(measured);
    return green
      ? { fault: `"${id}" is met already, at ${figure}.` }
      : { shown: `It measures ${figure}. Its output ends:\n${excerpt}` };
  } catch (error) {
    if (error instanceof Refusal) return { fault: error.message };
    throw error;
  }
}
