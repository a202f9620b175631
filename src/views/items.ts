// What became of each criterion, as `status`, the end of a run and the report all tell it. Pure.

import { gravestFirst } from "../agents/reply.ts";
import { type Cost, costOfCall, plus } from "../ledger/cost.ts";
import { type CriterionState, criterionStates, isSettled, type Status } from "../ledger/criterion-state.ts";
import type { AllowedChange, Finding, Question, TestChange, Violation } from "../ledger/events.ts";
import {
  criteriaOfCall,
  distinctFindings,
  emptyItem,
  type ItemRecord,
  type Landing,
  type Maker,
} from "../ledger/items.ts";
import { isPlanning } from "../ledger/planning.ts";
import type { State } from "../ledger/state.ts";
import { oneLine, shellWord } from "../system/text.ts";
import type { PlannedCriterion } from "./plan.ts";
import { planReport } from "./plan.ts";
import { shortHash } from "./words.ts";

const FINDINGS_KEPT = 20;

/** On whose word judge files changed: the referee's, quoting the contract or a person, or a person's own `accept`. */
export type Permission = { iteration: number; files: string[] } & (
  | Pick<AllowedChange, "source" | "quote">
  | { source: "accept" }
);

export interface ItemCommit {
  commit: string;
  /** The maker of its last attempt. Null if that was an interactive agent. */
  maker: Maker | null;
  /** How many other criteria have work in it. */
  sharedWith: number;
  changed: number;
  /** The first of the changed files. */
  files: string[];
  /** The first of the changed test files. Null if the ledger does not say. */
  tests: TestChange[] | null;
  testsChanged: number | null;
  permissions: Permission[];
}

/** An attempt that was set aside for what it changed, and that a person may accept. */
export interface ProposedChange {
  iteration: number;
  files: string[];
  why: string;
  /** Why the referee did not allow it, if one was asked. */
  referee?: string;
}

export interface Item {
  id: string;
  claim: string;
  status: Status;
  commits: ItemCommit[];
  /** Why its latest attempt did not meet it, unless `proposed` says that. */
  failure?: { iteration: number; summary: string };
  proposed?: ProposedChange;
  /** It passed to the agent of `maker.escalate`, which has not landed it. */
  escalatedTo?: string;
  /** The checker's findings, gravest first. */
  doubts: Finding[];
  /** The findings that failed it before it passed. */
  earlierDoubts: Finding[];
  /** With an even share of each call that judged several criteria. */
  cost: Cost;
  /** Its tests, if a planner wrote it. */
  planned?: PlannedCriterion;
  /** If a planner divided it: the ids of its parts, and what that cost. */
  planning?: { parts: string[]; cost: Cost };
  /** What a person should do about it, if anything. Commands stand between backticks. */
  next?: string;
}

/** What these rules object to is no file that `accept` could take. */
const UNACCEPTABLE = new Set<Violation["rule"]>([
  "contract-edited",
  "ledger-altered",
  "hooks-off",
  "watched-file",
  "tampering",
]);

function proposalOf({ setAside }: ItemRecord): ProposedChange | undefined {
  const proposals = setAside.flatMap(({ iteration, cause, summary, violations, files }): ProposedChange[] => {
    if (cause !== "violation" || violations?.every(({ rule }) => UNACCEPTABLE.has(rule))) return [];
    if (violations?.some(({ rule }) => rule === "secret")) return [];
    const paths = [...new Set(violations?.flatMap(({ paths }) => paths))];
    const referee = violations?.find(({ referee }) => referee)?.referee;
    // The summary ends with a sentence that gives the referee's reason.
    const end = referee ? summary.lastIndexOf("\n", summary.lastIndexOf(referee)) : -1;
    const why = oneLine(end > 0 ? summary.slice(0, end) : summary, 600);
    return [{ iteration, files: paths.length > 0 ? paths : files, why, referee }];
  });
  // A referee is asked only about work that is green with its own tests, so that is the better offer.
  return proposals.findLast(({ referee }) => referee) ?? proposals.at(-1);
}

function commitOf(landing: Landing, own: Maker | undefined, allowed: AllowedChange[] = []): ItemCommit {
  const { commit, criteria, work, tests = null, testsChanged = null } = landing;
  // Earlier releases recorded only the attempts' files.
  const files = landing.files ?? [...new Set(work.flatMap(({ files }) => files))];
  const accepted = work.filter(({ accepted }) => accepted);
  return {
    commit,
    maker: own ?? null,
    sharedWith: criteria.length - 1,
    changed: landing.changed ?? files.length,
    files,
    tests,
    testsChanged,
    permissions: [
      ...allowed.map(({ iteration, files, source, quote }) => ({ iteration, files, source, quote })),
      ...accepted.map(({ iteration, files }): Permission => ({ iteration, files, source: "accept" })),
    ],
  };
}

export const answerStep = (id: string, asked: Question | undefined): string =>
  `Reply with \`proofloop answer ${shellWord(id)} "your reply"\`${asked?.options.length ? ", or with an option's number" : ""}.`;

export const acceptStep = (iteration: number): string =>
  `\`proofloop attempt ${iteration}\` shows the change, and \`proofloop accept ${iteration}\` takes it.`;

const touchesOldTests = ({ tests, permissions }: ItemCommit): boolean =>
  permissions.length > 0 || !!tests?.some(({ kind }) => kind === "changed" || kind === "deleted");

const deservesReading = ({ doubts, commits, planned }: Item): boolean =>
  doubts.length > 0 || !!planned?.graded?.untested.length || commits.some(touchesOldTests);

function nextFor(item: Item, criterion: CriterionState, { run, campaign, workspace }: State): string | undefined {
  const { status, proposed, commits } = item;
  const hashes = commits.slice(-5).map(({ commit }) => shortHash(commit));
  if (isSettled(status))
    return workspace?.branch && hashes.length > 0 && deservesReading(item)
      ? `Read it with \`git show ${hashes.join(" ")}\`.`
      : undefined;
  const steps = [
    status === "parked" && answerStep(criterion.id, criterion.history.parked),
    // `accept` refuses while an iteration or a run is unfinished.
    proposed && !run && !campaign?.open && acceptStep(proposed.iteration),
    status === "stalled" && `${proposed ? "Or give" : "Give"} a hint with \`proofloop steer "your words"\`.`,
  ];
  return steps.filter(Boolean).join(" ") || undefined;
}

/** In the contract's order. */
export function itemsOf(state: State): Item[] {
  const { campaign, calls } = state;
  if (!campaign) return [];
  const allowed = Map.groupBy(campaign.allowed, ({ commit }) => commit);
  const underWay = new Set(calls.filter((call) => !isPlanning(call)).flatMap(criteriaOfCall));
  const criteria = criterionStates(state);
  const planned = new Map(planReport(campaign)?.criteria.map((one) => [one.id, one]));
  const findingsOn = ({ id, verdict, history }: CriterionState): Finding[] => [
    ...(campaign.items.get(id)?.reservations ?? []),
    ...(verdict?.findings ?? []),
    ...(history.doubted?.findings ?? []),
  ];
  // Where one call judged several criteria, a finding on one of them is in the others' verdicts as out of scope.
  const owned = new Set(criteria.flatMap(findingsOn).flatMap(({ outOfScope, summary }) => (outOfScope ? [] : summary)));
  return criteria.map((criterion) => {
    const { id, claim, status, history } = criterion;
    const record = campaign.items.get(id) ?? emptyItem();
    const planning = campaign.plans.wholes.get(id);
    const settled = isSettled(status);
    const proposed = settled ? undefined : proposalOf(record);
    const last = status === "open" || status === "stalled" ? history.deadEnds.at(-1) : undefined;
    const findings = findingsOn(criterion).filter(({ outOfScope, summary }) => !(outOfScope && owned.has(summary)));
    const item: Item = {
      id,
      claim,
      status,
      commits: record.landings.map((landing) => {
        const maker = landing.work.findLast(({ criterion }) => criterion === id)?.maker;
        return commitOf(landing, maker, allowed.get(landing.commit));
      }),
      failure:
        last && last.iteration !== proposed?.iteration
          ? { iteration: last.iteration, summary: last.summary }
          : undefined,
      proposed,
      escalatedTo: !settled && record.maker?.escalated ? record.maker.agent : undefined,
      doubts: gravestFirst(distinctFindings(findings)).slice(0, FINDINGS_KEPT),
      earlierDoubts: settled ? gravestFirst(record.refutation).slice(0, FINDINGS_KEPT) : [],
      planned: planned.get(id),
      planning: planning && { parts: criterion.parts ?? [], cost: planning.cost },
      cost: underWay.has(id) ? plus(record.cost, costOfCall({})) : record.cost,
    };
    return { ...item, next: nextFor(item, criterion, state) };
  });
}

function urgency(item: Item): number {
  if (item.proposed || item.status === "parked" || item.status === "stalled") return 0;
  if (deservesReading(item)) return 1;
  return item.commits.length > 0 || item.cost.calls > 0 ? 2 : 3;
}

/** The `limit` items that need a reader most, with those that wait for a person first, and the others. */
export function foremost(items: Item[], limit: number): { shown: Item[]; rest: Item[] } {
  if (items.length <= limit) return { shown: items, rest: [] };
  const ranked = items.toSorted((a, b) => urgency(a) - urgency(b));
  return { shown: ranked.slice(0, limit), rest: ranked.slice(limit) };
}
