// An item as a few labelled lines, for the terminal and the report alike.

import { headline } from "../contract/headline.ts";
import type { AllowedChange, Finding, TestChange } from "../ledger/events.ts";
import { counted, firstFew, grouped, oneLine } from "../system/text.ts";
import type { Item, ItemCommit, Permission } from "./items.ts";
import type { PlannedCriterion } from "./plan.ts";
import { plannedRows } from "./plan.ts";
import { callsWords } from "./report/cost.ts";
import { type Row, row } from "./rows.ts";
import { sampleWords, shortHash, statusCounts } from "./words.ts";

/** Of commits, permissions, findings and names. */
const FEW = 3;
const FILES_SHOWN = 5;

const quoted = (text: string, limit: number): string => `"${oneLine(text, limit)}"`;

export const quoteWords = ({ source, quote }: Pick<AllowedChange, "source" | "quote">): string =>
  `on ${source === "operator" ? "your" : "the goal's"} words ${quoted(quote, 160)}`;

const permissionWords = (permission: Permission): string =>
  permission.source === "accept"
    ? `taken by you with \`proofloop accept ${permission.iteration}\``
    : `allowed by the referee ${quoteWords(permission)}`;

function testWords({ path, kind, added }: TestChange): string {
  const names = firstFew(added, FEW, (name) => quoted(name, 60));
  const note = kind === "deleted" ? kind : names && (kind === "changed" ? `new: ${names}` : names);
  return `${oneLine(path)}${note ? ` (${note})` : ""}`;
}

/** `planners` are the files that a planner wrote. */
function testRows({ tests, testsChanged, permissions }: ItemCommit, planners: string[]): Row[] {
  const known = new Map(tests?.map((test) => [test.path, test]));
  const list = (paths: string[]): string =>
    firstFew(paths, FILES_SHOWN, (path) => testWords(known.get(path) ?? { path, kind: "changed", added: [] }));
  const pathsOf = (...kinds: TestChange["kind"][]): string[] =>
    [...known.values()].filter(({ kind }) => kinds.includes(kind)).map(({ path }) => path);
  const added = pathsOf("added", "extended");
  const permitted = new Set(permissions.flatMap(({ files }) => files));
  const { planned = [], unruled = [] } = Object.groupBy(
    pathsOf("changed", "deleted").filter((path) => !permitted.has(path)),
    (path) => (planners.includes(path) ? "planned" : "unruled"),
  );
  const ruled = permissions.slice(-FEW).map((permission) => {
    // `accept` takes the attempt's source files too, and a ruling covers its new tests.
    const own = permission.files.filter((path) =>
      known.has(path) ? !added.includes(path) : permission.source !== "accept",
    );
    const words = `${list(own.length > 0 ? own : permission.files)}, ${permissionWords(permission)}`;
    return row(own.length > 0 ? "tests changed" : "changed", words);
  });
  const more = (testsChanged ?? 0) - known.size;
  return [
    ...(added.length > 0 ? [row("tests added", list(added))] : []),
    ...(planned.length > 0 ? [row("tests changed", `${list(planned)}, by the planner`)] : []),
    ...ruled,
    ...(permissions.length > FEW ? [row("tests changed", counted(permissions.length - FEW, "earlier ruling"))] : []),
    ...(unruled.length > 0 ? [row("tests changed", `${list(unruled)}, which needed no ruling`)] : []),
    ...(more > 0 ? [row("tests", `${counted(more, "more file")} added or changed`)] : []),
  ];
}

function commitRows(one: ItemCommit, planned: PlannedCriterion | undefined): Row[] {
  const { commit, maker, sharedWith, changed, files } = one;
  const by = maker ? ` by ${oneLine(maker.agent)}${maker.escalated ? " (the stronger maker)" : ""}` : "";
  const shared = sharedWith > 0 ? `, with ${counted(sharedWith, "other item")}` : "";
  const list = sampleWords({ files, count: changed }, FILES_SHOWN);
  return [row("landed", `\`${shortHash(commit)}\`${by}${shared}: ${list}`), ...testRows(one, planned?.files ?? [])];
}

const findingWords = ({ severity, outOfScope, summary }: Finding): string =>
  `${oneLine(summary)} (${severity}${outOfScope ? ", out of scope" : ""})`;

function findingRows(label: string, findings: Finding[], limit: number): Row[] {
  const shown = findings.slice(0, limit).map(findingWords);
  const more = findings.length > limit ? `, and ${counted(findings.length - limit, "more finding")}` : "";
  return shown.map((text, index) => row(label, index === shown.length - 1 ? text + more : text));
}

/** Commands and hashes stand between backticks. */
export function itemRows(item: Item): Row[] {
  const { status, commits, failure, proposed, escalatedTo, doubts, earlierDoubts, cost, next, planned, planning } =
    item;
  return [
    !!planning?.parts.length && row("planned as", planning.parts.join(", ")),
    !!planning?.cost.calls && row("planning", callsWords(planning.cost)),
    status === "met" && commits.length === 0 && !planning?.parts.length && row("landed", "no commit of its own"),
    commits.length > FEW && row("landed", counted(commits.length - FEW, "earlier commit")),
    commits.slice(-FEW).flatMap((commit) => commitRows(commit, planned)),
    planned && plannedRows(planned, commits.length > 0),
    escalatedTo && row("escalated", `to ${oneLine(escalatedTo)}, the stronger maker`),
    failure && row(`iteration ${failure.iteration}`, oneLine(failure.summary, 120)),
    proposed && [
      row("set aside", `iteration ${proposed.iteration} changed ${firstFew(proposed.files, FILES_SHOWN, oneLine)}`),
      row("why", oneLine(proposed.why, 300)),
    ],
    proposed?.referee && row("referee", oneLine(proposed.referee, 300)),
    findingRows("doubted at first", earlierDoubts, 1),
    findingRows("doubted", doubts, FEW),
    cost.calls > 0 && row("cost", callsWords(cost)),
    next && row("next", next),
  ].flatMap((rows) => rows || []);
}

export const restWords = (rest: Item[]): string =>
  `And ${grouped(rest.length)} more: ${statusCounts(rest)}. \`proofloop status --json\` has every item.`;

/** For a terminal. `evidence` gives an item's further lines, which come first. */
export function itemLines(
  { shown, rest }: { shown: Item[]; rest: Item[] },
  evidence: (item: Item) => string[] = () => [],
): string[] {
  const lines = shown.flatMap((item) => [
    `  ${item.status.padEnd(11)}${item.id}: ${headline(item.claim, 100)}`,
    ...[...evidence(item), ...itemRows(item).map(({ label, text }) => `${label}: ${text}`)].map(
      (line) => `${" ".repeat(13)}${line}`,
    ),
  ]);
  return rest.length > 0 ? [...lines, `  ${restWords(rest)}`] : lines;
}
