// The questions for a goal that is a number.

import * as v from "valibot";
import type { MeasureKeys } from "../../contract/measure.ts";
import { MEASURE_KEYS } from "../../contract/measure.ts";
import type { DiscoveredMeasure } from "../../discover/measures.ts";
import { limitOf } from "../measure.ts";
import { askOne, askText } from "./ask.ts";

const AIMS = [
  { value: "atMost", label: "Lower, to a target", better: "lower" },
  { value: "lower", label: "As low as it goes", better: "lower" },
  { value: "atLeast", label: "Higher, to a target", better: "higher" },
  { value: "higher", label: "As high as it goes", better: "higher" },
] as const;

export async function askMeasure(found: DiscoveredMeasure[]): Promise<MeasureKeys> {
  const choices = found.map((one) => ({
    value: one,
    label: one.measure,
    hint: `${one.kind}, from ${one.source.file}`,
  }));
  const typed = { value: undefined, label: "A command that I will type" };
  const chosen =
    found.length > 0
      ? await askOne<DiscoveredMeasure | undefined>("What measures it?", [...choices, typed])
      : undefined;
  const measure = chosen?.measure ?? (await askText("Which command prints the figure as its last number?"));
  const keys = { measure, figure: chosen?.figure, count: chosen?.count };
  const aim = await askOne(
    "What should the figure become?",
    AIMS.toSorted((a, b) => Number(b.better === chosen?.better) - Number(a.better === chosen?.better)).map(
      ({ value, label }) => ({ value, label }),
    ),
  );
  if (aim === "lower" || aim === "higher") return { ...keys, optimize: aim };
  const problem = (text: string): string | undefined => {
    const [issue] = v.safeParse(MEASURE_KEYS[aim], limitOf(text)).issues ?? [];
    return issue && `It ${issue.message}.`;
  };
  return {
    ...keys,
    [aim]: limitOf(await askText("The target, such as 90, 250ms, or 0.7x of the baseline?", { problem })),
  };
}
