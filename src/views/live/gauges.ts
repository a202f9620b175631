// The budget's bars.
import { type Campaign, isUnknown } from "../../ledger/state.ts";
import { formatDuration } from "../../system/duration.ts";
import { dollars } from "../../system/text.ts";
import { clock } from "./now.ts";
import { cell, type Line, type Tone } from "./paint.ts";

interface Gauge {
  label: string;
  figure: string;
  /** How much of the cap is used. Absent without a cap, or without a figure. */
  share?: number;
}

const LONGEST_BAR = 20;
const SHORTEST_BAR = 4;
const LABEL = "iterations ".length;

function compact(count: number): string {
  const [size, unit] = count >= 999_950 ? [1e6, "M"] : count >= 1000 ? [1e3, "k"] : [1, ""];
  return `${Number((count / size).toFixed(1))}${unit}`;
}

function gaugesOf({ iterations, spent, meters, terms: { budget } }: Campaign): Gauge[] {
  function metered(label: string, cap: "tokens" | "usd", format: (figure: number) => string): Gauge {
    const [{ unknownCalls }, limit] = [meters[cap], budget[cap]];
    const of = limit === undefined ? "" : `/${format(limit)}`;
    if (isUnknown(meters[cap])) return { label, figure: `unknown${of}` };
    return {
      label,
      figure: `${unknownCalls > 0 ? "≥" : ""}${format(spent[cap])}${of}`,
      share: limit && spent[cap] / limit,
    };
  }
  return [
    { label: "iterations", figure: `${iterations}/${budget.iterations}`, share: iterations / budget.iterations },
    { label: "time", figure: `${clock(spent.ms)}/${formatDuration(budget.time)}`, share: spent.ms / budget.time },
    metered("tokens", "tokens", compact),
    metered("cost", "usd", dollars),
  ];
}

function bar(share: number, length: number): Line {
  const filled = share >= 1 ? length : Math.min(length - 1, Math.ceil(share * length));
  const tone: Tone = share >= 1 ? "red" : share >= 0.8 ? "yellow" : "cyan";
  return [
    ["█".repeat(filled), tone],
    [`${"░".repeat(length - filled)} `, "dim"],
  ];
}

/** Bars side by side or stacked, or figures alone where `rows` are too few for that. */
export function gaugeLines(campaign: Campaign, columns: number, rows: number): Line[] {
  const gauges = gaugesOf(campaign);
  // Room for the longest figure to come keeps the bars from changing their length as it grows.
  const figures = Math.max(14, ...gauges.map(({ figure }) => figure.length));
  const across = columns >= 2 * (1 + LABEL + SHORTEST_BAR + 1 + figures) ? 2 : 1;
  if (rows < gauges.length / across) {
    const short = gauges.map(({ label, figure }) => (label === "time" ? figure : `${figure} ${label}`));
    return rows < 1 ? [] : [[[` ${short.join("  ")}`]]];
  }
  const width = Math.floor(columns / across) - 1 - LABEL;
  const length = Math.min(LONGEST_BAR, Math.max(SHORTEST_BAR, width - figures - 1));
  const cells = gauges.map(({ label, figure, share }, index): Line => {
    const hasBar = share !== undefined && length + 1 + figure.length <= width;
    const isLast = index % across === across - 1;
    const rest = isLast ? figure : cell(figure, width - (hasBar ? length + 1 : 0));
    return [[` ${label.padEnd(LABEL)}`, "dim"], ...(hasBar ? bar(share, length) : []), [rest]];
  });
  return across === 1 ? cells : [cells.slice(0, 2).flat(), cells.slice(2).flat()];
}
