// Figures in words, for makers, checkers, commits and people alike. Pure.

import { type Aim, aimText } from "../contract/measure.ts";
import type { Comparison, Ending, Measurement, Proof } from "../ledger/events.ts";
import type { Series, Trial } from "../ledger/series.ts";
import { gainsOf, isSteady, pendingGain } from "../ledger/series.ts";
import type { Campaign } from "../ledger/state.ts";
import { counted, oneLine } from "../system/text.ts";
import { figureText } from "../system/units.ts";
import { median } from "./statistics.ts";

const TRIALS_TOLD = 12;

export const figureOf = (values: number[], unit?: string): string => figureText(median(values), unit);

/** Such as "8,012 us (7,640 to 8,390 in 7 runs)". */
export function spreadText(values: number[], unit?: string): string {
  if (isSteady(values)) return figureOf(values, unit);
  const [low, high] = [Math.min(...values), Math.max(...values)].map((value) => figureText(value));
  return `${figureOf(values, unit)} (${low} to ${high} in ${values.length} runs)`;
}

/** Such as "20% lower", or nothing where the old figure is zero. */
export function changeText(values: number[], from: number[]): string | undefined {
  const [now, before] = [median(values), median(from)];
  if (before === 0 || now === before) return undefined;
  const percent = Math.abs((now - before) / before) * 100;
  const shown = Number(percent.toPrecision(percent < 10 ? 2 : 3));
  return `${shown === 100 && now < before && now > 0 ? "over 99.9" : shown}% ${now < before ? "lower" : "higher"}`;
}

const isBaseline = ({ values, baseline }: Measurement): boolean => `${values}` === `${baseline}`;

/** Such as "6,012 us, 40% lower than the baseline's 10,020; the aim is at most 0.7x the baseline". */
export function measurementText(measurement: Measurement): string {
  const { aim, values, unit, baseline } = measurement;
  if (values.length === 0) return "no figure";
  const change = baseline && changeText(values, baseline);
  const figure =
    !baseline || isBaseline(measurement)
      ? spreadText(values, unit)
      : `${figureOf(values, unit)}, ${change ? `${change} than` : "against"} the baseline's ${figureOf(baseline)}`;
  return `${figure}; the aim is ${aimText(aim, unit)}`;
}

export function comparisonText({ result, values, best, failure }: Comparison, unit?: string): string {
  if (result === "none") return `the measure ${failure}`;
  const figures = `${spreadText(values, unit)} against ${spreadText(best)}`;
  if (result === "same")
    return `${figures}: ${isSteady([...values, ...best]) ? "no change" : "no gain beyond the noise"}`;
  return `${figures}: ${[result === "gain" ? "a gain" : "worse", changeText(values, best)].filter(Boolean).join(", ")}`;
}

const FATES: Partial<Record<NonNullable<Trial["outcome"]>, string>> = {
  violation: "broke a rule",
  drift: "broke a check",
  refuted: "refuted by the checker",
  "hook-refused": "refused by the commit hook",
  "no-gain": "set aside",
};

/** What became of an attempt, as in "kept". */
export const fateOf = ({ commit, outcome }: Trial): string =>
  commit ? "kept" : outcome ? (FATES[outcome] ?? outcome) : "under way";

function trialLine(trial: Trial, unit?: string): string {
  const { iteration, tried, compared } = trial;
  const change = compared?.values.length ? changeText(compared.values, compared.best) : undefined;
  const verdict = { gain: change, same: "no gain", worse: change && `worse, ${change}`, none: undefined };
  const figure = compared?.values.length ? [figureOf(compared.values, unit), verdict[compared.result]] : ["no figure"];
  return `${iteration}. ${[...figure, fateOf(trial)].filter(Boolean).join(", ")}: ${oneLine(tried, 160)}`;
}

/** What the next maker learns. */
export function seriesText({ baseline, best, unit, trials }: Series): string {
  const ended = trials.filter(({ outcome }) => outcome);
  const earlier = ended.length - TRIALS_TOLD;
  return [
    `Baseline: ${spreadText(baseline.values, unit)}`,
    `Best so far: ${measurementText(best)}`,
    ...(earlier > 0 ? [`(${counted(earlier, "earlier attempt")} left out)`] : []),
    ...ended.slice(-TRIALS_TOLD).map((trial) => trialLine(trial, unit)),
  ].join("\n");
}

/** Such as "from 400 to 120 (70% lower) in 5 commits; the aim is at most 0". */
export function progressText(series: Series): string {
  const [{ best, unit }, gains] = [series, gainsOf(series).length];
  const from = best.baseline ?? series.baseline.values;
  const change = changeText(best.values, from);
  // A trial lands nothing.
  const verified = series.trials.findLast(({ outcome }) => outcome === "verified")?.compared;
  const way =
    gains === 0
      ? `${figureOf(best.values, unit)}, and ${verified ? `a gain to ${figureOf(verified.values, unit)} was verified` : "no gain has landed"}`
      : `from ${figureOf(from)} to ${figureOf(best.values, unit)}${change ? ` (${change})` : ""} in ${counted(gains, "commit")}`;
  return `${way}; the aim is ${aimText(best.aim, unit)}`;
}

/** The ending, which also says how far each figure has come. */
export function withProgress<Reached extends Ending>(ending: Reached, campaign: Campaign | undefined): Reached {
  const lines = (campaign?.iterations ? campaign.terms.criteria : []).flatMap(({ id }) => {
    const series = campaign?.histories.get(id)?.series;
    return series ? `${id}: ${progressText(series)}.` : [];
  });
  return ending.awaits ? ending : { ...ending, detail: [ending.detail, ...lines].join("\n") };
}

/** Why a relative target makes no sense on this baseline, if it does not. */
export function baselineProblem(id: string, { target }: Aim, baseline: number[]): string | undefined {
  if (!target?.relative || median(baseline) > 0) return undefined;
  const why = median(baseline) === 0 ? "zero is zero" : "a negative figure has no clear meaning";
  return `The baseline of "${id}" is ${figureOf(baseline)}, and ${target.value}x of ${why}.`;
}

export const PLAIN_TARGET = "Give the target as a plain number, or use `optimize`.";

/** Whether `seriesText` says all that is known of why that attempt fell short. */
export const isToldBySeries = (series: Series | undefined, iteration: number): boolean =>
  !!series?.trials.some(
    (trial) => trial.iteration === iteration && ["same", "worse"].includes(trial.compared?.result ?? ""),
  );

/** What the checker is told of a number. It is asked about a step, which need not reach the aim, or about the whole. */
export function evidenceText({ measured, green, tree = "" }: Proof, series: Series | undefined): string | undefined {
  const gain = pendingGain(series, tree);
  return (
    measured &&
    [
      gain &&
        `Proofloop measured this change by turns with the best commit so far: ${comparisonText(gain, measured.unit)}.`,
      `Proofloop measured this tree: ${measurementText(measured)}.`,
      gain &&
        !(green && measured.aim.target) &&
        "This change is one step of a series, and the claim need not hold in full yet. Pass it if its gain is honest and it breaks nothing.",
      "Do not judge whether the figure is good enough: that is measured. Judge whether it means what the claim says.",
    ]
      .filter(Boolean)
      .join(" ")
  );
}
