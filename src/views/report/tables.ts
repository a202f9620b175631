// The metrics as rows of words, for the HTML and the Markdown alike.

import { grouped } from "../../system/text.ts";
import { costWords } from "./cost.ts";
import { outcomeLabel } from "./labels.ts";
import { type Metrics, type Spend, totalOf } from "./metrics.ts";
import { failingWords } from "./phrases.ts";

export interface Table {
  title: string;
  heads: string[];
  rows: string[][];
  /** How many columns hold words. The rest hold figures. */
  words: number;
  /** Rows that there was no room for. */
  leftOut: number;
}

const costCells = (spend: Spend): string[] => [costWords(totalOf(spend), "tokens"), costWords(totalOf(spend), "usd")];

/** The latest `limit` iterations, and what was spent outside any. */
export function iterationTable({ iterations, outsideIterations, planning, baseline }: Metrics, limit: number): Table {
  const rows = iterations.slice(-limit).map((one) => {
    const { iteration, criterion, outcome, health } = one;
    const checks = health ? [failingWords(health), `${health.redChecks}`] : ["", ""];
    return [`${iteration}`, criterion, outcomeLabel(outcome).text, ...checks, ...costCells(one)];
  });
  const start = baseline && ["start", "", "Baseline", failingWords(baseline), `${baseline.redChecks}`, "", ""];
  const planned = totalOf(planning).calls > 0 ? [["plan", "", "Planning", "", "", ...costCells(planning)]] : [];
  const other = ["other", "", "Outside iterations", "", "", ...costCells(outsideIterations)];
  return {
    title: "Each iteration",
    heads: ["No.", "Criterion", "Outcome", "Failing tests", "Red checks", "Tokens", "Cost"],
    rows: [...(start ? [start] : []), ...planned, ...rows, ...(totalOf(outsideIterations).calls > 0 ? [other] : [])],
    words: 3,
    leftOut: iterations.length - rows.length,
  };
}

function counts(title: string, heads: string[], figures: Record<string, number>, limit = 20): Table {
  const all = Object.entries(figures);
  const shown =
    all.length > limit
      ? all
          .filter(([, count]) => count > 0)
          .toSorted(([, a], [, b]) => b - a)
          .slice(0, limit)
      : all;
  const rows = shown.map(([name, count]) => [name, grouped(count)]);
  return { title, heads, rows, words: 1, leftOut: all.length - rows.length };
}

export const countTables = ({ iterationsPerCriterion, verdicts, defectsCaught }: Metrics): Table[] => [
  counts("Iterations per criterion", ["Criterion", "Iterations"], iterationsPerCriterion),
  counts("Verdicts", ["Verdict", "Count"], {
    Passed: verdicts.pass,
    Failed: verdicts.fail,
    Escalated: verdicts.escalate,
    Void: verdicts.void,
  }),
  counts("Defects caught", ["Caught by", "Defects"], {
    "A check": defectsCaught.check,
    "The guard": defectsCaught.guard,
    "The checker": defectsCaught.checker,
  }),
];
