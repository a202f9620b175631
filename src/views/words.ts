// How the ledger's facts are put into words, for every view alike.

import type { Role } from "proofloop/sdk";
import type { Budget } from "../contract/schema.ts";
import type { Status } from "../ledger/criterion-state.ts";
import { blindGates } from "../ledger/criterion-state.ts";
import type { Ending, Payloads, ProofResult, Reason } from "../ledger/events.ts";
import { type Campaign, isUnknown, ownerOfWork, type State } from "../ledger/state.ts";
import type { TestCounts } from "../ledger/test-report.ts";
import { measurementText } from "../measure/words.ts";
import { formatDuration } from "../system/duration.ts";
import { counted, dollars, grouped, listOf, oneLine } from "../system/text.ts";

export const shortHash = (hash: string): string => hash.slice(0, 8);

/** The checker's agent is called the referee while it acts as one. */
export const callerOf = ({ role, as }: Pick<Payloads["call-started"], "role" | "as">): Role | "referee" | "planner" =>
  as === "referee" || as === "planner" ? as : role;

const PROBLEMS: Record<NonNullable<ProofResult["problem"]>, string> = {
  flaky: "flaky, its runs disagreed",
  cached: "its repeats came from a cache",
  timeout: "timed out",
  missing: "not found",
  holdout: "its holdout failed",
  "reported-failures": "it exited 0 while its runner reported failures",
  weakened: "it is no longer the check that was pinned",
  masked: "it can hide a failure",
  "no-tests": "no test ran",
  "no-summary": "its runner's summary is missing",
};

/** Such as "4 tests passed, 1 failed", or nothing where there was no test. */
function testWords(tests: TestCounts | undefined): string[] {
  return (["passed", "failed", "skipped"] as const)
    .flatMap((outcome) => (tests?.[outcome] ? [{ count: tests[outcome], outcome }] : []))
    .map(({ count, outcome }, index) => `${index === 0 ? counted(count, "test") : count} ${outcome}`);
}

export function proofWords({
  green,
  runs,
  exit,
  problem,
  tests,
  oldFailures,
  durationMs,
  masks,
  measured,
}: ProofResult): string {
  if (measured)
    return `${measurementText(measured)}${measured.aim.target && measured.values.length > 0 ? `, which is ${green ? "met" : "not met yet"}` : ""}`;
  const outcome = green
    ? `green, ${counted(runs.length, "run")}`
    : `red, ${problem ? PROBLEMS[problem] : `exit ${exit}`}`;
  if (problem === "masked") return outcome;
  return [
    outcome,
    ...(masks ? [`${counted(masks.length, "mask")} allowed`] : []),
    ...testWords(tests),
    ...(oldFailures ? [`failing as before: ${listOf(oldFailures)}`] : []),
    // A check that shares another's command took no time of its own.
    ...(durationMs > 0 ? [formatDuration(durationMs)] : []),
  ].join(", ");
}

/** What is spent of each cap. An unknown figure is never shown as zero. `count` stands in for the iterations. */
export function spendingWords({ iterations, spent, meters, terms: { budget } }: Campaign, count?: string): string {
  const sum = (cap: "tokens" | "usd", format: (figure: number) => string, unit: string): string => {
    const { unknownCalls } = meters[cap];
    const limit = budget[cap] === undefined ? "" : ` of ${format(budget[cap])}`;
    if (isUnknown(meters[cap])) return `${cap === "usd" ? "cost" : "tokens"} unknown`;
    return `${unknownCalls > 0 ? "at least " : ""}${format(spent[cap])}${limit}${unit}`;
  };
  return [
    count ?? `${iterations} of ${counted(budget.iterations, "iteration")}`,
    `${formatDuration(spent.ms)} of ${formatDuration(budget.time)}`,
    sum("tokens", grouped, " tokens"),
    sum("usd", dollars, ""),
  ].join(", ");
}

/** `time` is in words already. */
export const budgetWords = (
  { iterations, tokens, usd }: Pick<Budget, "iterations" | "tokens" | "usd">,
  time: string,
): string =>
  [counted(iterations, "iteration"), time, tokens && counted(tokens, "token"), usd ? dollars(usd) : "no dollar cap"]
    .filter(Boolean)
    .join(", ");

/** Such as "budget.usd to $5.00". */
export function capWords(budget: Budget, cap: string): string {
  const value = budget[cap as keyof Budget] ?? 0;
  const isCount = ["iterations", "tokens", "stall", "unreviewed"].includes(cap);
  return `budget.${cap} to ${(cap === "usd" ? dollars : isCount ? grouped : formatDuration)(value)}`;
}

/** The first of `count` files, of which an event lists only some. */
export function sampleWords({ files, count }: { files: string[]; count: number }, limit: number): string {
  const shown = files.slice(0, limit).map((file) => oneLine(file));
  return `${shown.join(", ")}${count > shown.length ? ` and ${grouped(count - shown.length)} more` : ""}`;
}

/** How to see work that has not landed, where the user's checkout does not hold it. */
export function unlandedLines({ campaign, workspace }: State): string[] {
  if (!campaign || campaign.met || workspace?.isolation !== "worktree" || !ownerOfWork(campaign)) return [];
  return [
    `Not landed: \`git diff ${shortHash(campaign.head)} ${shortHash(campaign.tree)}\` shows the unfinished work.`,
  ];
}

export const changeWords = ({ changed, files }: Payloads["attempt"], limit: number): string =>
  changed === 0 ? "nothing" : `${counted(changed, "file")}: ${oneLine(files.join(", "), limit)}`;

export const setAsideWords = ({ cause, summary }: Payloads["set-aside"]): string =>
  `${cause === "violation" ? "Violation: " : ""}${summary}`;

export const landedWords = (commit: string, branch: string | undefined): string =>
  `${shortHash(commit)} ${branch ? `on ${branch}` : "as a snapshot"}`;

/** Such as "2 open, 1 parked". */
export const statusCounts = (criteria: { status: Status }[]): string =>
  [...Map.groupBy(criteria, ({ status }) => status)].map(([status, { length }]) => `${length} ${status}`).join(", ");

/** As `answer` counts them. */
export const numbered = (options: string[]): string[] => options.map((option, index) => `${index + 1}. ${option}`);

export const waitingWords = ({ role, cause, until }: Payloads["waiting"], now: number): string =>
  `${formatDuration(Math.max(1000, Math.round((Date.parse(until) - now) / 1000) * 1000))} more for the ${role}'s ${cause} to end`;

export const HEADLINES: Record<Reason, string> = {
  "goal-met": "The goal is met.",
  "nothing-to-do": "There is nothing to do.",
  budget: "The budget ran out.",
  stalled: "The work has stalled.",
  "needs-human": "The loop went as far as it could, and now needs you.",
  stopped: "The loop was stopped.",
};

/** How a run ended, and what its campaign has spent. */
export const endingLines = (
  { reason, detail }: Ending,
  campaign: Campaign | undefined,
  headline = HEADLINES[reason],
): string[] => [
  `\n${reason}: ${headline}`,
  detail,
  ...(campaign ? [...blindGates(campaign).map(blindGateWords), `Spent: ${spendingWords(campaign)}.`] : []),
];

const blindGateWords = (command: string): string =>
  `The gate \`${oneLine(command)}\` guards nothing: it has been red since the baseline, and its tests cannot be read.`;
