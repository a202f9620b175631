// The charts of failing tests and of spend.

import { type Cost, callsWithout, plus } from "../../../ledger/cost.ts";
import { dollars } from "../../../system/text.ts";
import { type Html, html } from "../../markup.ts";
import { costWords, priceWords, unitFor } from "../cost.ts";
import { type Health, type IterationFigures, type Metrics, type Spend, totalOf } from "../metrics.ts";
import { failingWords } from "../phrases.ts";
import { type Column, columnChart } from "./chart.ts";
import type { Content } from "./parts.ts";

const COLUMNS = 40;

const compact = (value: number): string => value.toLocaleString("en-US", { notation: "compact" });

/** At most `COLUMNS` runs of neighbouring iterations. */
function groupsOf(iterations: IterationFigures[]): { name: string; words: string; members: IterationFigures[] }[] {
  const size = Math.ceil(iterations.length / COLUMNS);
  return [...Map.groupBy(iterations, (_figures, index) => Math.floor(index / size)).values()].map((members) => {
    const [first, last] = [members[0]?.iteration, members.at(-1)?.iteration];
    return { name: `${last}`, words: first === last ? `iteration ${last}` : `iterations ${first} to ${last}`, members };
  });
}

const figure = (title: string, note: Content, picture: Content): Html =>
  html`<figure class="card"><figcaption><h3>${title}</h3><p class="soft">${note}</p></figcaption>${picture}</figure>`;

export function failingChart({ baseline, iterations }: Metrics): Html {
  const points: { name: string; words: string; health: Health | null }[] = [
    { name: "start", words: "At the baseline", health: baseline },
    ...groupsOf(iterations.filter(({ outcome }) => outcome)).map(({ name, words, members }) => ({
      name,
      words: `After ${words}`,
      health: members.at(-1)?.health ?? null,
    })),
  ];
  if (points.every(({ health }) => !health)) return figure("Failing tests", "No check has run.", false);
  const tests = points.some(({ health }) => health?.failingTests) || points.every(({ health }) => !health?.redChecks);
  const count = (health: Health | null): string => (tests || !health ? failingWords(health) : `${health.redChecks}`);
  const columns = points.map(
    ({ name, words, health }): Column => ({
      name,
      words: `${words}: ${count(health)}`,
      parts: [{ series: "fail", value: (tests ? health?.failingTests : health?.redChecks) ?? 0 }],
      unknown: !health || (tests && health.uncountedChecks > 0),
    }),
  );
  const title = tests ? "Failing tests" : "Red checks";
  const latest = points.length > 1 ? `, ${count(points.at(-1)?.health ?? null)} after the last iteration` : "";
  const course = `${count(baseline)} at the baseline${latest}`;
  const note = `${course}.${tests ? "" : " No test runner gave a count."}`;
  return figure(title, note, columnChart(`${title}: ${course}.`, columns, compact));
}

export function spendChart({ iterations, outsideIterations, total }: Metrics): Html {
  const unit = unitFor(total);
  if (total.calls === 0) return figure("Spend", "No agent has been called.", false);
  const share = (cost: Cost): string => (cost.calls > 0 ? costWords(cost, unit) : "not called");
  const column = (name: string, words: string, members: Spend[]): Column => {
    const sum = (role: keyof Spend) => members.map((spend) => spend[role]).reduce(plus);
    const spend = { maker: sum("maker"), checker: sum("checker") };
    return {
      name,
      words: `${words}: maker ${share(spend.maker)}, checker ${share(spend.checker)}`,
      parts: [
        { series: "first", value: spend.maker[unit] ?? 0 },
        { series: "second", value: spend.checker[unit] ?? 0 },
      ],
      unknown: callsWithout(totalOf(spend), unit) > 0,
    };
  };
  const columns = groupsOf(iterations).map(({ name, words, members }) => column(name, `In ${words}`, members));
  if (totalOf(outsideIterations).calls > 0) columns.push(column("other", "Outside iterations", [outsideIterations]));
  const title = unit === "usd" ? "Spend, in dollars" : "Spend, in tokens";
  const format = (value: number): string => (unit === "usd" && value < 100 ? dollars(value).slice(1) : compact(value));
  const picture = columnChart(`${title}, by iteration: ${priceWords(total)} in all.`, columns, format);
  if (total[unit] === null) return figure("Spend", "Unknown: no agent reported tokens or dollars.", picture);
  const legend = html`<span class="key first"></span>Maker (below) <span class="key second"></span>Checker (above)
${iterations.length > COLUMNS && html`<br>A column sums several iterations.`}
${callsWithout(total, unit) > 0 && html`<br>? and ≥ mark calls that gave no figure.`}`;
  return figure(title, legend, picture);
}
