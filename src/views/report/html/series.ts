// The chart of a criterion that is a number: each attempt with its spread, between the baseline and the target.

import type { Series, Trial } from "../../../ledger/series.ts";
import { median } from "../../../measure/statistics.ts";
import { comparisonText, fateOf, figureOf, progressText, spreadText } from "../../../measure/words.ts";
import { oneLine } from "../../../system/text.ts";
import { figureText } from "../../../system/units.ts";
import { type Html, html } from "../../markup.ts";
import { shortHash } from "../../words.ts";
import { leftOut, table } from "./parts.ts";

const [TOP, BOTTOM, HEIGHT] = [22, 196, 236];
const NAMES_SHOWN = 12;
const ROWS_SHOWN = 200;

function targetOf({ best: { aim }, baseline }: Series): number | undefined {
  return aim.target && aim.target.value * (aim.target.relative ? median(baseline.values) : 1);
}

/** The figures that the chart spans, and the height of each. One attempt that is many times worse would flatten the others, so it is drawn at the edge. */
function scaleOf(series: Series): { low: number; high: number; y(value: number): number } {
  const { baseline, trials } = series;
  const kept = trials.flatMap(({ commit, compared }) => (commit ? (compared?.values ?? []) : []));
  const anchors = [...baseline.values, ...kept, targetOf(series) ?? []].flat();
  const [least, most] = [Math.min(...anchors), Math.max(...anchors)];
  const reach = Math.max(most - least, Math.abs(most) / 4) / 2;
  const near = trials
    .flatMap(({ compared }) => compared?.values ?? [])
    .map((value) => Math.min(most + reach, Math.max(least - reach, value)));
  const [low, high] = [Math.min(least, ...near), Math.max(most, ...near)];
  const y = (value: number): number => {
    const share = high === low ? 0.5 : Math.min(1, Math.max(0, (value - low) / (high - low)));
    return Number((BOTTOM - share * (BOTTOM - TOP)).toFixed(1));
  };
  return { low, high, y };
}

const trialWords = (trial: Trial, unit?: string): string =>
  `Iteration ${trial.iteration}, ${fateOf(trial)}: ${trial.compared ? oneLine(comparisonText(trial.compared, unit)) : "not measured"}`;

function picture(series: Series): Html {
  const [{ baseline, trials, unit }, { low, high, y }, target] = [series, scaleOf(series), targetOf(series)];
  const start = median(baseline.values);
  const x = (index: number): string => `${((100 * (index + 0.5)) / (trials.length + 1)).toFixed(2)}%`;
  const every = Math.ceil((trials.length + 1) / NAMES_SHOWN);
  const radius = trials.length > 60 ? 2.5 : 4;

  const beyond = (index: number, value: number): Html | false => {
    const [isAbove, isBelow] = [value > high, value < low];
    const words = `${isAbove ? "↑" : "↓"} ${figureText(value)}`;
    return (
      (isAbove || isBelow) &&
      html`<text x="${x(index)}" y="${isAbove ? TOP - 10 : BOTTOM + 20}" text-anchor="middle">${words}</text>`
    );
  };
  const point = (index: number, name: string, words: string, values: number[], look: string): Html => {
    const marks =
      values.length === 0
        ? html`<text x="${x(index)}" y="${HEIGHT - 20}" text-anchor="middle">×</text>`
        : html`<line class="spread" x1="${x(index)}" x2="${x(index)}" y1="${y(Math.min(...values))}" y2="${y(Math.max(...values))}"/>
<circle cx="${x(index)}" cy="${y(median(values))}" r="${radius}"/>${beyond(index, median(values))}`;
    return html`<g class="${look}"><title>${words}</title>${marks}${index % every === 0 && html`<text x="${x(index)}" y="${HEIGHT - 2}" text-anchor="middle">${name}</text>`}</g>`;
  };
  const level = (value: number, look: string): Html =>
    html`<line class="${look}" x1="0" x2="100%" y1="${y(value)}" y2="${y(value)}"/>`;
  const steps = [
    { index: 0, value: start },
    ...trials.flatMap(({ commit, compared }, at) =>
      commit && compared ? { index: at + 1, value: median(compared.values) } : [],
    ),
  ];
  const path = steps.slice(1).map(({ index, value }, at) => {
    const from = steps[at] ?? { index, value };
    return html`<line class="course" x1="${x(from.index)}" y1="${y(from.value)}" x2="${x(index)}" y2="${y(value)}"/>`;
  });
  // Each name stands on the side of its line that faces away from the other line.
  const label = (value: number, other: number, words: string, atEnd: boolean): Html =>
    html`<text class="amount" x="${atEnd ? "100%" : "0"}" y="${y(value) + (value >= other ? -7 : 15)}" text-anchor="${atEnd ? "end" : "start"}">${words} ${figureText(value, unit)}</text>`;
  const last = steps.at(-1)?.value ?? start;
  return html`<svg class="chart series" role="img" aria-label="Each attempt's figure: ${progressText(series)}" width="100%" height="${HEIGHT}">
${level(start, "baseline")}${target !== undefined && level(target, "target")}${path}
${point(0, "start", `The baseline: ${spreadText(baseline.values, unit)}`, baseline.values, "start")}
${trials.map((trial, at) => point(at + 1, `${trial.iteration}`, trialWords(trial, unit), trial.compared?.values ?? [], trial.commit ? "landed" : "rejected"))}
${label(start, target ?? last, "baseline", true)}${target !== undefined && label(target, start, "target", false)}
${target === undefined && steps.length > 1 && [level(last, "target"), label(last, start, "last gain", false)]}</svg>`;
}

function attemptsTable({ trials, unit }: Series): Html {
  const rows = trials.slice(-ROWS_SHOWN).map((trial) => {
    const { iteration, tried, commit, compared } = trial;
    const figures = compared?.values.length
      ? [figureOf(compared.values, unit), figureOf(compared.best, unit), compared.values.length]
      : ["none", "", ""];
    return [iteration, oneLine(tried, 160), commit ? `kept as ${shortHash(commit)}` : fateOf(trial), ...figures];
  });
  const heads = ["No.", "What the maker says it tried", "Outcome", "Figure", "Best, beside it", "Rounds"];
  return html`<details class="figures-table"><summary>Each attempt, in figures</summary>
${table("Each attempt", heads, rows, 3)}${leftOut(trials.length - rows.length, "earlier attempt")}</details>`;
}

export function seriesFigure(series: Series): Html {
  const unmeasured = series.trials.some(({ outcome, compared }) => outcome && !compared?.values.length);
  return html`<figure class="numbers"><figcaption><p class="soft"><span class="dot landed"></span>Kept <span class="dot"></span>Set aside
${unmeasured && html`<span class="cross">×</span>No figure`}${!series.steady && " · A dot is the median, and its bar spans all runs."}</p></figcaption>
${picture(series)}${series.trials.length > 0 && attemptsTable(series)}</figure>`;
}

export const SERIES_STYLE = `
.numbers{margin-top:.75rem;padding-top:.75rem;border-top:1px solid var(--rule)}
.numbers summary{font-size:.875rem}
.series circle{fill:var(--card);stroke:var(--mark);stroke-width:1.5}
.series g{--mark:var(--soft)}
.series .landed{--mark:var(--good)}
.series .start{--mark:var(--ink)}
.series .landed circle,.series .start circle{fill:var(--mark)}
.series .spread{stroke:var(--mark);stroke-width:min(16px,2%);opacity:.3}
.series .course{stroke:var(--good);opacity:.5}
.series .baseline{stroke-dasharray:2 4}
.series .target{stroke:var(--ask);stroke-dasharray:6 4}
.series .amount{paint-order:stroke;stroke:var(--card);stroke-width:4px}
.dot{display:inline-block;width:.6rem;height:.6rem;margin:0 .3rem 0 .6rem;border:1.5px solid var(--soft);border-radius:50%}
.dot.landed{margin-left:0;border-color:var(--good);background:var(--good)}
.cross{margin:0 .3rem 0 .6rem}
`;
