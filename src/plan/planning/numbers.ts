// A planner's criterion that is a number. It names one of the project's own measures, and never a command. Pure.

import * as v from "valibot";
import type { MeasureKeys } from "../../contract/measure.ts";
import { MEASURE_KEYS, measureProblems } from "../../contract/measure.ts";
import type { DiscoveredMeasure } from "../../discover/measures.ts";
import { oneLine } from "../../system/text.ts";

const { measure: _, ...KEYS } = MEASURE_KEYS;
const Chosen = v.object(KEYS);

/** The keys of the criterion `given`, what is wrong with them, or undefined if it is no number. */
export function chosenMeasure(
  given: Record<string, unknown> & { id: string },
  offered: DiscoveredMeasure[],
): MeasureKeys | string | undefined {
  const { id, measure: name } = given;
  if (name === undefined || name === null || name === "") return undefined;
  const found = offered.find((one) => one.name === name || one.measure === name);
  if (!found) {
    const names = offered.map((one) => one.name).join(", ");
    return `\`measure\` of "${id}" must be the name of one of the project's own measures. ${names ? `They are: ${names}.` : "It has none, so use tests or `failsIf`."}`;
  }
  const parsed = v.safeParse(Chosen, Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null)));
  if (!parsed.success) return `\`${v.getDotPath(parsed.issues[0])}\` of "${id}" ${oneLine(parsed.issues[0].message)}.`;
  const { figure, count } = parsed.output.figure || parsed.output.count ? parsed.output : found;
  const keys = { ...parsed.output, measure: found.measure, figure, count };
  return measureProblems({ id, ...keys })[0]?.[1] ?? keys;
}
