// How the ledger's facts are put into words, for every view alike.

import type { Ending, Payloads, ProofResult, Reason } from "../ledger/events.ts";
import { type Campaign, isUnknown } from "../ledger/state.ts";
import type { TestCounts } from "../ledger/test-report.ts";
import { formatDuration } from "../system/duration.ts";
import { counted, shellWord } from "../system/text.ts";

export const shortHash = (hash: string): string => hash.slice(0, 8);

export const dollars = (usd: number): string => `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;

const PROBLEMS: Record<NonNullable<ProofResult["problem"]>, string> = {
  flaky: "flaky, its runs disagreed",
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

export function proofWords({ green, runs, exit, problem, tests, durationMs, masks }: ProofResult): string {
  const outcome = green
    ? `green, ${counted(runs.length, "run")}`
    : `red, ${problem ? PROBLEMS[problem] : `exit ${exit}`}`;
  if (problem === "masked") return outcome;
  return [
    outcome,
    ...(masks ? [`${counted(masks.length, "mask")} allowed`] : []),
    ...testWords(tests),
    formatDuration(durationMs),
  ].join(", ");
}

/** What is spent of each cap. An unknown figure is never shown as zero. */
export function spendingWords({ iterations, spent, meters, terms: { budget } }: Campaign): string {
  const sum = (cap: "tokens" | "usd", format: (figure: number) => string, unit: string): string => {
    const { unknownCalls } = meters[cap];
    const limit = budget[cap] === undefined ? "" : ` of ${format(budget[cap])}`;
    if (isUnknown(meters[cap])) return `${cap === "usd" ? "cost" : "tokens"} unknown`;
    return `${unknownCalls > 0 ? "at least " : ""}${format(spent[cap])}${limit}${unit}`;
  };
  return [
    `${iterations} of ${counted(budget.iterations, "iteration")}`,
    `${formatDuration(spent.ms)} of ${formatDuration(budget.time)}`,
    sum("tokens", (figure) => figure.toLocaleString("en-US"), " tokens"),
    sum("usd", dollars, ""),
  ].join(", ");
}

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

export const SEE_REPORT = "See the evidence with `proofloop report`.";

function replyStep({ terms, histories }: Campaign): string | undefined {
  const [first, second] = terms.criteria.filter(({ id }) => histories.get(id)?.parked);
  if (!first || second) return first && "Reply with `proofloop answer`, which lists the questions.";
  const numbered = histories.get(first.id)?.parked?.options.length ? ", or with an option's number" : "";
  return `Reply with \`proofloop answer ${shellWord(first.id)} "your reply"\`${numbered}.`;
}

/** What a person does next. */
export function nextStep(
  { reason, detail }: Ending,
  campaign: Campaign | undefined,
  branch: string | undefined,
): string {
  const { landed, baseline } = campaign ?? {};
  const review =
    landed &&
    baseline &&
    branch &&
    `Review the work with \`git log -p ${shortHash(baseline.head)}..${branch}\`, then merge it.`;
  const reply = campaign && replyStep(campaign);
  const steps: Record<Reason, string> = {
    "goal-met": review || SEE_REPORT,
    "nothing-to-do": SEE_REPORT,
    budget: "Raise `budget` in the contract and `proofloop run`, or start again with `proofloop run --fresh`.",
    stalled: `${SEE_REPORT} Give a hint with \`proofloop steer "your words"\`, then \`proofloop run\`.`,
    "needs-human": reply || "See to that, then `proofloop run`.",
    // A signal or a check leaves no stop to lift.
    stopped: /^The (?:run received|check) /.test(detail)
      ? "Go on with `proofloop run`."
      : "Go on with `proofloop resume`, then `proofloop run`.",
  };
  const last = campaign?.rejected.at(-1);
  const acceptable = last && last.iteration === campaign?.iterations && last.to !== last.from && !campaign.met;
  return [
    steps[reason],
    reply && reason !== "needs-human" && `A question is open too. ${reply}`,
    acceptable && "The last attempt was set aside: `proofloop attempt` shows it, and `proofloop accept` takes it.",
  ]
    .filter(Boolean)
    .join("\n");
}

const LOOP_COMMAND =
  /(`proofloop\s(?:run|status|stop|resume|steer|answer|approve|attempt|accept|report|ledger \w+))(?=[ `])/g;

/** Has the commands that `text` suggests reach the loop of a contract that the user named. */
export const forContract = (text: string, named: string | undefined): string =>
  named === undefined ? text : text.replace(LOOP_COMMAND, (command) => `${command} --contract ${shellWord(named)}`);
