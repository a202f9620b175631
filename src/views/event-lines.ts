import { wordsOf } from "../agents/reply.ts";
import type { EventType, LedgerEvent } from "../ledger/events.ts";
import type { State } from "../ledger/state.ts";
import { comparisonText } from "../measure/words.ts";
import { formatDuration } from "../system/duration.ts";
import { leftRunningWords } from "../system/processes/left-running.ts";
import { byteSize, counted, dollars, firstFew, listOf, oneLine, plain } from "../system/text.ts";
import { itemLines, quoteWords } from "./item-words.ts";
import { foremost, itemsOf } from "./items.ts";
import { closingLines, nextStep } from "./next-steps.ts";
import { PLANNING_LINES } from "./planning-lines.ts";
import { type Row, row, rowText } from "./rows.ts";
import {
  callerOf,
  capWords,
  changeWords,
  endingLines,
  landedWords,
  numbered,
  proofWords,
  sampleWords,
  setAsideWords,
  shortHash,
  unlandedLines,
  waitingWords,
} from "./words.ts";

const ITEMS_SHOWN = 10;

const CALL_ENDS: Record<LedgerEvent<"call-ended">["ended"], string> = {
  exited: "ended",
  timeout: "ran out of time",
  aborted: "was cut short",
  missing: "could not be started",
  crashed: "was lost in a crash",
};

/** While a crew's makers are at work, their lines are mixed, so each names its criterion. */
const lane = (criterion: string | undefined, { campaign }: State): string =>
  criterion && campaign?.crew?.lanes.length && !campaign.open ? `${criterion}: ` : "";

const aftermath = ({ blocked, leftRunning }: { blocked?: string; leftRunning?: string[] }): Row[] => [
  ...(blocked ? [row("sandbox", blocked)] : []),
  ...(leftRunning ? [row("ended", leftRunningWords(leftRunning))] : []),
];

/** A maker's account, without the object that it closed with. That is for the core, and has lines of its own. */
export const saidIn = ({ account = "", blocked, learned, message }: LedgerEvent<"attempt">): string | undefined =>
  wordsOf(account, blocked !== undefined || !!learned?.length || !!message) || undefined;

/** The guard repeats its remarks for as long as they hold. A reader needs each once. */
export function newsIn(
  { remarks, watch }: LedgerEvent<"remarks">,
  { campaign }: State,
): Pick<LedgerEvent<"remarks">, "remarks" | "watch"> {
  const known = new Set(campaign?.earlierRemarks);
  const fresh = remarks.filter((remark) => !known.has(remark));
  return { remarks: fresh, watch: watch && known.has(watch.summary) && fresh.length === 0 ? undefined : watch };
}

/** Rows, or a heading or sentence that stands on its own. */
type Description = Row | (Row | string)[] | string | undefined;

type Describers = { [T in EventType]?: (event: LedgerEvent<T>, state: State) => Description };

const DESCRIBERS: Describers = {
  ...PLANNING_LINES,
  note: ({ text }) => row("note", text),
  "run-started"({ workspace }) {
    if (!workspace) return undefined;
    const { isolation, branch, directory, sandbox } = workspace;
    const places = {
      branch: `Working on the branch ${branch}. This checkout is the loop's until the run ends.`,
      worktree: `Working on the branch ${branch}, in ${directory}. Your checkout stays yours.`,
      none: "Working in place. There is no version control, so snapshots go under .proofloop.",
    };
    return [places[isolation], sandbox?.gap].filter(Boolean).join("\n");
  },
  "campaign-started": ({ terms }) => `Goal: ${oneLine(terms.goal)}\n\nBaseline`,
  uncommitted({ files, count, withheld, submodules, taken }) {
    const listed = sampleWords({ files, count }, 10);
    const lines = [
      count > 0 && taken && `Your uncommitted work is the branch's first commit: ${listed}.`,
      count > 0 &&
        !taken &&
        `Your uncommitted work is no part of this campaign: ${listed}. \`proofloop run --fresh\` starts from it.`,
      submodules.length > 0 &&
        `No copy has your uncommitted edits inside the submodule ${firstFew(submodules, 10, oneLine)}. Commit them there first.`,
      withheld.length > 0 && `No commit gets these, since they hold secrets: ${firstFew(withheld, 10, oneLine)}.`,
    ];
    return lines.filter(Boolean).join("\n");
  },
  copied: ({ folder, files, bytes }) =>
    row("copied", `${counted(files, "ignored file")} (${byteSize(bytes)}) into the ${folder} folder`),
  "left-out": (event) =>
    row("left out", `${counted(event.count, "ignored file")} that cannot be copied: ${sampleWords(event, 5)}`),
  "items-left-out": ({ leftOut }) => [
    ...leftOut.slice(0, 10).map(({ reason, titles }) => row("left out", `${listOf(titles)}: ${oneLine(reason)}`)),
    ...(leftOut.length > 10 ? [row("left out", "more, which `proofloop run --dry-run` lists")] : []),
  ],
  "contract-followed": ({ terms, lowered, added = [] }) =>
    row(
      "contract",
      lowered
        ? `lowered ${lowered.map((cap) => capWords(terms.budget, cap)).join(", ")}`
        : added.length === 0
          ? "goes on without what was left out"
          : `${counted(added.length, "new or changed item")} in the plan: ${firstFew(added, 5, oneLine)}`,
    ),
  "contract-edited": () =>
    row("contract", "was edited. This run goes on as it began, and the next needs --accept-contract"),
  "checkout-detached": ({ checkout }, { workspace }) =>
    row(
      "branch",
      `${checkout} had ${workspace?.branch} checked out, and stays at that commit while the branch moves on`,
    ),
  "branch-moved": ({ head }, { workspace }) =>
    row(
      "branch",
      `${workspace?.branch ?? "the history"} has moved to ${shortHash(head)}, and the loop goes on from there`,
    ),
  "contract-changed": () => row("contract", "changed since the last run; accepted"),
  "tree-changed": ({ by }) =>
    row(
      "tree",
      by === "person"
        ? "changed by a person"
        : `changed by ${by === "hook" ? "the commit hook" : "bookkeeping"}; proving it again`,
    ),
  proof(proof, { campaign }) {
    const blameless = proof.gate !== undefined && !proof.green && !campaign?.binding.has(proof.definition ?? "");
    const text = `${proof.criterion ?? oneLine(proof.command)}: ${proofWords(proof)}${blameless ? " (it was red at the baseline)" : ""}`;
    return [
      row(proof.measured ? "figure" : proof.gate === undefined ? "check" : "gate", text),
      ...aftermath({ blocked: proof.blocked }),
      ...(proof.unguarded ? [row("runner", proof.unguarded)] : []),
    ];
  },
  compared: (comparison, { campaign }) =>
    row("measured", comparisonText(comparison, campaign?.histories.get(comparison.criterion)?.series?.unit)),
  "iteration-started": ({ iteration, criterion, resumed }, { campaign }) =>
    `\nIteration ${iteration} of ${campaign?.terms.budget.iterations}: ${criterion}${resumed ? ", from its shelved work" : ""}`,
  "call-started": (call, state) => [
    ...(call.as === "planner" ? [`\nPlanning: ${call.criterion}`] : []),
    row(
      callerOf(call),
      `${lane(call.criterion, state)}started (${call.agent}${call.as === "escalation" ? ", the stronger maker" : call.as === "plan-review" ? ", reviewing the plan" : ""})`,
    ),
  ],
  tool: ({ name, detail = "", criterion }, state) =>
    row("", oneLine(`${lane(criterion, state)}${name} ${detail}`, 100)),
  fallback: ({ role, from, to, cause }) =>
    row(role, `${from} cannot work (${cause}), so the fallback ${to} takes over`),
  "call-ended"({ role, ended, exit, durationMs, usage, failure, cutBy, criterion, blocked, leftRunning }, state) {
    const facts = [
      CALL_ENDS[ended] + (durationMs === undefined ? "" : ` after ${formatDuration(durationMs)}`),
      ended === "exited" && exit !== 0 && `exit ${exit}`,
      usage.usd !== undefined && dollars(usage.usd),
      cutBy && `budget.${cutBy} is used up`,
      failure && `${failure.kind}: ${failure.message}`,
    ];
    const said = row(callerOf(state.endedCall ?? { role }), lane(criterion, state) + facts.filter(Boolean).join(", "));
    return [said, ...aftermath({ blocked, leftRunning })];
  },
  attempt(attempt) {
    const [change, said] = [row("changed", changeWords(attempt, 120)), saidIn(attempt)];
    return said ? [row("said", `"${oneLine(said.split("\n").at(-1) ?? "", 120)}"`), change] : change;
  },
  "set-aside"(event, { campaign }) {
    // The line above has the figures, or the checker's findings.
    const { compared } = campaign?.histories.get(campaign.open?.criterion ?? "")?.series?.trials.at(-1) ?? {};
    const isTold = event.cause === "refuted" || (compared?.iteration === event.iteration && compared.result !== "gain");
    return row("set aside", `${isTold ? "" : `${setAsideWords(event)}\n`}Kept as ${event.ref}`);
  },
  remarks(event, state) {
    const { remarks, watch } = newsIn(event, state);
    return [...remarks.map((remark) => row("remark", remark)), ...(watch ? [row("watched", watch.summary)] : [])];
  },
  amended: ({ summary }) => row("changed", `${summary}; proving it again`),
  shelved: ({ criterion, ref }) => row("shelved", `the unfinished work on ${criterion}, until its next turn: ${ref}`),
  doubted: ({ criterion }) => row("doubted", `${criterion}, by that finding, so it is verified again`),
  ruling: ({ ruling, files, reason }) =>
    row(
      "referee",
      `${ruling === "allow" ? "allows" : "denies"} the change to ${firstFew(files, 5, oneLine)}: ${oneLine(reason)}`,
    ),
  allowed: (change) => row("allowed", `${firstFew(change.files, 5, oneLine)}, ${quoteWords(change)}`),
  escalated: ({ criterion, agent }) =>
    row("escalated", `${criterion} would stall, so ${agent} gets one more round, from what has landed`),
  accepted: ({ iteration }) => row("accepted", `the attempt of iteration ${iteration}`),
  kept: ({ ref, summary }) => row("kept", `${summary}: ${ref}`),
  verdict: ({ criterion, verdict, findings }) =>
    row(
      "verdict",
      [
        `${criterion}: ${verdict}`,
        ...findings.map(
          ({ severity, summary, outOfScope }) =>
            `${severity}${outOfScope ? ", out of scope" : ""}: ${oneLine(summary)}`,
        ),
      ].join("\n"),
    ),
  observation: ({ criterion, when, exit, output }) =>
    row(
      "observed",
      `${criterion}, ${when}${exit === 0 ? "" : `, exit ${exit}`}: ${oneLine(output, 120) || "no output"}`,
    ),
  opinion: ({ lens, doubted, verdict, findings }) =>
    doubted === undefined
      ? row("council", `${lens}: ${verdict}${findings.length > 0 ? `, ${counted(findings.length, "finding")}` : ""}`)
      : row("skeptic", `${{ pass: "refuted", fail: "upheld", escalate: "undecided" }[verdict]}: ${oneLine(doubted)}`),
  "verdict-void": ({ summary }) => row("verdict", `void, because ${summary}`),
  parked: ({ criterion, question, options }) =>
    row("parked", [`${criterion}: ${question}`, ...numbered(options)].join("\n")),
  landed: ({ commit }, { workspace }) => row("landed", landedWords(commit, workspace?.branch)),
  "land-refused": ({ summary }) => row("hook", `refused the commit: ${oneLine(summary, 400)}`),
  "crew-started": ({ lanes }) => `\nA crew of ${lanes.length}: ${lanes.map(({ criterion }) => criterion).join(", ")}`,
  "lessons-written": ({ files, skills }) =>
    row(
      "learned",
      [files.join(", ") || "kept in the ledger", ...skills.map((skill) => `Drafted a skill: ${skill}`)].join("\n"),
    ),
  steered: ({ text }) => row("steering", text),
  answered: ({ criterion, text }) => row("answer", `${criterion}: ${text}`),
  waiting: (waiting) => row("waiting", waitingWords(waiting, Date.parse(waiting.at))),
  bookkeeping: ({ summary, commit }) => row("recorded", `${summary}, as ${shortHash(commit)}`),
  "delivery-started": ({ command }) => row("landing", command),
  "delivery-ended": ({ live, leftRunning }) => [
    ...aftermath({ leftRunning }),
    row("landing", live ? "confirmed live" : "not confirmed"),
  ],
  "ledger-restored": () => row("ledger", "was removed or rewritten, and is restored from its mirror"),
  "run-ended"(ending, state) {
    const [{ campaign }, next] = [state, nextStep(ending, state)];
    return [
      ...endingLines(ending, campaign),
      ...(campaign?.iterations && !ending.merged ? ["", ...itemLines(foremost(itemsOf(state), ITEMS_SHOWN)), ""] : []),
      ...unlandedLines(state),
      ...closingLines(next, !!campaign?.iterations),
    ].join("\n");
  },
};

/** What an event tells a person that is new. `state` is the one after it. */
export function partsOf(event: LedgerEvent, state: State): (Row | string)[] {
  const describe = DESCRIBERS[event.type] as ((event: LedgerEvent, state: State) => Description) | undefined;
  return [describe?.(event, state) ?? []].flat();
}

/** The same as plain lines, or undefined if there is nothing to tell. */
export function describeEvent(event: LedgerEvent, state: State): string | undefined {
  const lines = partsOf(event, state).map((part) => (typeof part === "string" ? part : rowText(part)));
  return plain(lines.join("\n")) || undefined;
}
