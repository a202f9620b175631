// The report for a pull request or a CI summary.
import { headline } from "../../contract/headline.ts";
import { clip, counted, oneLine } from "../../system/text.ts";
import type { Diff } from "../../workspace/trees/patches.ts";
import { itemRows, restWords } from "../item-words.ts";
import { foremost, type Item } from "../items.ts";
import { block, code, type Markdown, md } from "../markdown-text.ts";
import { proofWords } from "../words.ts";
import { type Label, STATUSES, type Tone, VERDICTS } from "./labels.ts";
import type { CriterionReport, GateReport, Report } from "./model.ts";
import { unmetFirst } from "./model.ts";
import type { OpenQuestion } from "./outcome.ts";
import * as phrase from "./phrases.ts";
import { outputOf, reasoningOf } from "./steps.ts";
import { countTables, iterationTable, type Table } from "./tables.ts";
import type { Chapter } from "./timeline.ts";

const ITERATIONS_TABLED = 50;
const ITEMS_SHOWN = 20;

const SIGNS: Record<Tone, string> = { good: "✅", bad: "❌", warn: "⚠️", ask: "❓", plain: "⏳" };

const signed = ({ text, tone }: Label): string => `${SIGNS[tone]} ${text}`;

function table({ heads, rows, words, leftOut }: Omit<Table, "title">): Markdown {
  const row = (cells: string[]): Markdown => md`|${cells.map((cell) => md` ${cell} |`)}\n`;
  const rule = md`|${heads.map((_head, column) => (column < words ? md` --- |` : md` ---: |`))}\n`;
  return md`${row(heads)}${rule}${rows.map(row)}\n${leftOut > 0 && md`${counted(leftOut, "row")} left out.\n\n`}`;
}

const folded = (title: Markdown, content: Markdown): Markdown =>
  md`<details><summary>${title}</summary>\n\n${content}</details>\n\n`;

/** Whole pieces in their order, as far as `room` bytes go. */
function within(room: number, pieces: Markdown[], noun: string, plural?: string): Markdown {
  let left = room;
  const kept = pieces.filter(({ source }) => {
    const size = Buffer.byteLength(source);
    if (size > left) return false;
    left -= size;
    return true;
  });
  const more = pieces.length - kept.length;
  return md`${kept}${more > 0 && md`\n_${counted(more, noun, plural)} left out for length._\n\n`}`;
}

const titled = (title: string, pieces: unknown[], content: Markdown): Markdown =>
  md`${pieces.length > 0 && md`### ${title}\n\n${content}`}`;

function question({ criterion, question, by, options, command }: OpenQuestion): Markdown {
  const replies = options.slice(0, 10).map(({ text, command }) => md`- ${oneLine(text)}: ${code(command)}\n`);
  return md`**The ${by} asks, on ${criterion}:** ${oneLine(question, 1000)}\n\n${replies}- In your own words: ${code(command)}\n\n`;
}

function item(one: Item): Markdown {
  const facts = itemRows(one).map(({ label, text }) => md`  - ${phrase.capitalised(label)}: ${text}\n`);
  return md`- **${signed(STATUSES[one.status])}** · ${one.id}: ${headline(one.claim)}\n${facts}`;
}

function itemList(items: Item[]): Markdown {
  const { shown, rest } = foremost(items, ITEMS_SHOWN);
  return md`${within(8000, shown.map(item), "item")}\n${rest.length > 0 && md`${restWords(rest)}\n\n`}`;
}

function criterion({
  id,
  claim,
  status,
  measure,
  check = measure?.command,
  proof,
  verdict,
  iterations,
}: CriterionReport): Markdown {
  const { evidence = [], findings = [], leftOut = 0 } = verdict ? reasoningOf(verdict) : {};
  const items = [
    ...findings.map((finding) => md`  - Finding (${phrase.findingKind(finding)}): ${oneLine(finding.summary, 400)}\n`),
    ...evidence.map(({ action, observed }) => md`  - ${oneLine(action)} → ${oneLine(observed)}\n`),
  ].slice(0, 6);
  const more = evidence.length + findings.length + leftOut - items.length;
  const proven = proof ? md`${proofWords(proof)}; ${phrase.treeWords(proof)}` : "not run yet";
  const judged = verdict ? md`${VERDICTS[verdict.verdict].text}; ${phrase.treeWords(verdict)}` : "none yet";
  const excerpt = proof?.green === false && outputOf(proof.excerpt);
  return md`**${signed(STATUSES[status])}** · ${id}: ${oneLine(claim, 400)} (${counted(iterations, "iteration")})

${check !== undefined && md`- Proof: ${code(oneLine(check))} is ${proven}\n`}- Verdict: ${judged}
${items}${more > 0 && md`  - ${counted(more, "more item")} left out\n`}
${excerpt && folded(md`Output`, block(clip(excerpt, 1200)))}`;
}

const gate = (one: GateReport): Markdown =>
  md`**${signed(phrase.gateLabel(one))}** · gate ${code(oneLine(one.command))} ${one.proof && md`(${phrase.treeWords(one.proof)})`}\n\n`;

function patch(diff: Diff): Markdown {
  const files = diff.files.map((file) =>
    [`--- ${oneLine(phrase.fileName(file))}`, ...file.lines, phrase.omissionWords(file)].filter(Boolean).join("\n"),
  );
  const more = diff.changed - files.length;
  const text = [...files, ...(more > 0 ? [`${counted(more, "more file")} left out.`] : [])].join("\n");
  return files.length > 0 ? folded(md`Its diff`, block(clip(text, 2500), "diff")) : md`${phrase.diffWords(diff)}\n\n`;
}

const rejection = ({ title, figures, gist, keptAs = "", accepted, shelved, diff }: Chapter): Markdown =>
  md`**${title}**, on ${figures?.criterion} · ${gist}

${phrase.keptWords({ accepted, shelved })} ${code(keptAs)}\n\n${diff && patch(diff)}`;

function changes(diff: Diff): Markdown {
  const files = diff.files.map((file) => {
    const counts = file.withheld === "binary" ? "(binary, or over 2 MB)" : `(+${file.added} −${file.removed})`;
    return md`- ${code(oneLine(phrase.fileName(file)))} ${counts}\n`;
  });
  const more = diff.changed - files.length;
  return md`### Changes\n\n${within(3000, files, "file")}${more > 0 && md`- ${counted(more, "more file")}\n`}\n`;
}

function openingLines(report: Report): Markdown[] {
  const { summary, goal, work } = report;
  return [
    ...clip(summary.detail, 600)
      .split("\n")
      .map((line) => line.trim() && md`${line}\n\n`),
    goal !== null && md`**Goal:** ${oneLine(goal, 400)}\n\n`,
    work && md`**Work:** ${phrase.workWords(report)}\n\n`,
    md`**Next:** ${oneLine(summary.next, 800)}\n\n`,
    report.workspace?.sandbox?.gap && md`**Note:** ${report.workspace.sandbox.gap}\n\n`,
    report.altered && md`**Note:** ${phrase.alteredWords(report)}\n\n`,
  ].flatMap((line) => line || []);
}

function figuresTable(figures: phrase.KeyFigure[]): Markdown {
  const rows = [
    figures.map(({ value, of }) => (of ? `${value} of ${of}` : value)),
    figures.map(({ notes }) => notes.join(", ")),
  ];
  return table({ heads: figures.map(({ name }) => name), rows, words: figures.length, leftOut: 0 });
}

/** The rooms of its parts add up to less than the 65,536 characters that GitHub takes. */
export function markdownReport(report: Report): string {
  const { summary, questions, criteria, gates, remarks, metrics, work, timeline } = report;
  const figures = phrase.keyFigures(report);
  const [rejected, shown] = [timeline.filter(({ keptAs }) => keptAs), new Set(timeline.map(({ keptAs }) => keptAs))];
  const earlier = report.rejected.filter(({ ref }) => !shown.has(ref)).length;
  const byHand = report.recorded.steps
    .toReversed()
    .map(({ at, label, text }) => md`- ${at}, ${label}: ${oneLine(text, 400)}\n`);
  const tables = [iterationTable(metrics, ITERATIONS_TABLED), ...countTables(metrics)].map(table);
  const notes = remarks.map((remark) => md`- ${oneLine(remark, 600)}\n`);
  const page = md`## ${SIGNS[summary.label.tone]} ${summary.headline}

${[
  within(5000, openingLines(report), "line"),
  titled("Waiting for you", questions, within(8000, questions.map(question), "question")),
  figures.length > 0 && figuresTable(figures),
  titled("What happened", report.items, itemList(report.items)),
  titled(
    "Criteria and evidence",
    criteria,
    within(11_000, unmetFirst(criteria).map(criterion), "criterion", "criteria"),
  ),
  within(2000, gates.map(gate), "gate"),
  titled("Pointed out by the guard", notes, md`${within(5000, notes, "remark")}\n`),
  work?.diff && work.diff.changed > 0 && changes(work.diff),
  titled("Attempts set aside", rejected, within(10_000, rejected.toReversed().map(rejection), "attempt")),
  earlier > 0 && md`${counted(earlier, "earlier attempt")} set aside: see ${code(`${report.command} --json`)}\n\n`,
  titled("Recorded by hand", byHand, md`${phrase.BY_HAND}\n\n${within(2000, byHand, "entry", "entries")}\n`),
  work && md`### Metrics\n\n${within(9000, tables, "table")}`,
  work && md`The whole timeline, with diffs and charts: ${code(report.command)}\n`,
]}`;
  return `${page.source.trimEnd()}\n`;
}
