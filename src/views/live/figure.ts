// A criterion that is a number, on one line of the panel.

import { aimText } from "../../contract/measure.ts";
import type { Series } from "../../ledger/series.ts";
import { median } from "../../measure/statistics.ts";
import { changeText, figureOf } from "../../measure/words.ts";
import type { Line } from "./paint.ts";

const BARS = "▁▂▃▄▅▆▇█";
const ATTEMPTS_SHOWN = 20;

/** The baseline and then each attempt. Kept ones are green, and a dot is one that gave no figure. */
export function sparkline({ baseline, trials }: Series, width: number): Line {
  const ended = trials.filter(({ outcome, compared }) => outcome || compared);
  const points = [
    { value: median(baseline.values), kept: false },
    ...ended.map(({ compared, commit }) => ({ value: median(compared?.values ?? []), kept: !!commit })),
  ].slice(-width);
  // One attempt that is many times worse would flatten the others, so it gets the bar at that end.
  const anchors = points.flatMap(({ value, kept }, at) => ((kept || at === 0) && Number.isFinite(value) ? value : []));
  const [least, most] = [Math.min(...anchors), Math.max(...anchors)];
  const reach = (most - least) / 2;
  const near = (value: number): number =>
    most > least ? Math.min(most + reach, Math.max(least - reach, value)) : value;
  const values = points.map(({ value }) => near(value)).filter(Number.isFinite);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const barOf = (value: number): string =>
    BARS[high === low ? 3 : Math.round(((near(value) - low) / (high - low)) * 7)] ?? "·";
  return points.map(({ value, kept }) => [Number.isFinite(value) ? barOf(value) : "·", kept ? "green" : "dim"]);
}

/** What matters least comes last, where a narrow terminal cuts it off. */
export function figureLine(series: Series, columns: number): Line {
  const { values, baseline, aim, unit } = series.best;
  const [best, change] = [figureOf(values, unit), baseline && changeText(values, baseline)];
  const width = Math.max(4, Math.min(ATTEMPTS_SHOWN + 1, columns - best.length - 1));
  return [
    [`${best} `, "bold"],
    ...sparkline(series, width),
    [` ${change ? `${change}; ` : ""}aim: ${aimText(aim, unit)}`, "dim"],
  ];
}
