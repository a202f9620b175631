// From the files that a maker left to the attempt that is judged, and back again if that is rejected.

import type { Call } from "../../agents/process.ts";
import { readCommitMessage, readQuestion } from "../../agents/reply.ts";
import type { Contract } from "../../contract/schema.ts";
import { kindOf } from "../../guard/judge-files.ts";
import { scopeViolations } from "../../guard/scope.ts";
import { violationText } from "../../guard/violation-text.ts";
import type { Payloads, Violation } from "../../ledger/events.ts";
import type { Campaign, OpenIteration } from "../../ledger/state.ts";
import { historyOf } from "../../ledger/state.ts";
import { formatCommand } from "../../system/command.ts";
import { plain } from "../../system/text.ts";
import type { Turn } from "../../workspace/folder.ts";
import { blobsIn } from "../../workspace/trees/blobs.ts";
import { namedLike } from "../../workspace/trees/output-names.ts";
import type { Change } from "../../workspace/trees/trees.ts";
import type { Proved, Rejection } from "../assess/assess.ts";
import type { Amendment } from "../assess/shared-files.ts";
import type { Journal } from "../journal.ts";
import { campaignOf } from "../journal.ts";
import { readLessons } from "../memory/lesson.ts";
import { rejectionText } from "../outcome.ts";
import type { Keeper } from "../proving/candidate.ts";
import { markersLeft } from "./conflicts.ts";
import { isPlanEdit, withoutPlanEdit, withTick } from "./plan.ts";
import { noteSecrets, secretsGained } from "./secrets.ts";

const FILES_RECORDED = 50;
const REMARKS_RECORDED = 20;

/** Names a maker's turn among all of the loop's. */
export const turnId = ({ startedAt }: Campaign, iteration: number): string => `${startedAt} ${iteration}`;

/** The ignored files that the contract asks for: those in `workspace.outputs`, and documents that a criterion's check reads. */
export function outputsOf({ workspace, criteria }: Contract, provesInWorkspace: boolean): Turn["outputs"] {
  const words = criteria.flatMap(({ check }) =>
    check
      ? formatCommand(check)
          .replace(/>\s*\S+/g, "")
          .split(/[\s"'<;]+/)
      : [],
  );
  const documents = words.filter(
    (word) => /^(?:\.\/)?\w[\w./-]*\.(?:md|txt|html|csv|tsv|svg|rst|tex)$/i.test(word) && !word.includes(".."),
  );
  // Where checks run among the maker's ignored files, a new ignore rule must not hide their settings from the guard.
  return {
    globs: [...(workspace.outputs ?? []), ...documents],
    also: (path) => provesInWorkspace && kindOf(path) === "config",
  };
}

/**
 * Those of a maker's changes that only come from running a check. A check may also leave an empty file merely by opening
 * it, as with a database. If filling such a file is all that the maker did, that is its work from now on.
 */
function checkOutputAmong(
  { contract, journal: { ledger, paths }, branch }: Keeper,
  changes: Change[],
  found: string,
): Set<string> {
  const { created, empty, rewritten } = ledger.state.byproducts;
  const isOutput = namedLike(created);
  const written = changes.flatMap(({ path, status }) => (status === "added" && isOutput(path) ? path : []));
  const blobs = blobsIn(
    branch.git,
    found,
    written.length < changes.length ? [] : written.filter((path) => empty.has(path)),
  );
  const filled = [...blobs].flatMap(([path, { size }]) => (size > 0 ? path : []));
  if (filled.length > 0) ledger.record({ type: "byproducts", created: [], rewritten: [], filled });
  // Running the check is no violation, though it rewrites a file that the maker may not change.
  const offLimits = changes
    .map(({ path }) => path)
    .filter((path) => rewritten.has(path) && scopeViolations([path], contract, paths.prefix).length > 0);
  return new Set([...written.filter((path) => !filled.includes(path)), ...offLimits]);
}

export interface Made {
  /** The files as the maker left them. */
  found: string;
  /** The top of the folder where it worked. */
  root: string;
  /** Undefined if the run that made it has ended since. */
  call: Call | undefined;
  violations: Violation[];
}

export async function recordAttempt(
  keeper: Keeper,
  open: OpenIteration,
  { root, call, ...made }: Made,
): Promise<Payloads["attempt"]> {
  const [{ ledger }, { branch }, { iteration }] = [keeper.journal, keeper, open];
  noteSecrets(keeper, root, open.tree, made.found);
  const found = await withoutPlanEdit(keeper, open, made.found);
  const changes = branch.trees.changes(open.tree, found);
  const output = checkOutputAmong(keeper, changes, found);
  const work = branch.trees.mix(found, open.tree, output);
  if (work !== found)
    ledger.record({ type: "kept", ref: branch.keep(found, `iteration-${iteration}-output`), summary: "Check output" });
  // No tree that is proven, shown or pushed has the files with secrets.
  const leaks = secretsGained(keeper, open.tree, work);
  const withheld = (work === found ? leaks : secretsGained(keeper, open.tree, found)).flatMap(({ paths }) => paths);
  const [clean = work, left] = [work, found].map((whole) => branch.trees.mix(whole, open.tree, withheld));
  const tree = await withTick(keeper, open.criterion, clean);
  if (leaks.length > 0) {
    const ref = branch.keep(work, `iteration-${iteration}-secrets`, open.head);
    ledger.record({ type: "kept", ref, summary: "The attempt with its secrets" });
  }
  const files = changes.flatMap(({ path }) => (output.has(path) ? [] : path));
  const { shelved } = historyOf(campaignOf(keeper.journal), open.criterion);
  const violations: Violation[] = [
    ...made.violations.filter((violation) => !isPlanEdit(keeper, violation)),
    ...(shelved && branch.has(shelved.to) ? markersLeft(branch.trees, shelved, open.tree, work) : []),
    ...leaks,
    ...(call?.touchedLedger ? [{ rule: "ledger-altered" as const, paths: [] }] : []),
  ];
  const attempt = {
    iteration,
    tree,
    ref: tree === open.tree ? undefined : branch.keep(tree, `iteration-${iteration}`, open.head),
    left: clean === left ? undefined : left,
    withSecrets: leaks.length > 0 ? work : undefined,
    changed: files.length,
    files: files.slice(0, FILES_RECORDED),
    account:
      plain(ledger.redact(call?.reply.slice(-4000) ?? ""))
        .trim()
        .slice(-600) || undefined,
    blocked: call && readQuestion(call.reply),
    learned: call && readLessons(ledger.redact(call.reply)),
    message: call && readCommitMessage(call.reply, ledger.redact),
    tampering: violations.map(violationText),
    violations: violations.length > 0 ? violations : undefined,
  };
  ledger.record({ type: "attempt", ...attempt });
  return attempt;
}

export const violationsOf = ({ violations, tampering }: Payloads["attempt"]): Violation[] =>
  violations ?? tampering.map((evidence) => ({ rule: "tampering", paths: [], evidence }));

/** Makes another tree the attempt. The one so far is under its own ref. */
export function amendAttempt(
  { journal: { ledger }, branch }: Keeper,
  open: OpenIteration,
  { tree, summary, filled }: Amendment,
): void {
  const { iteration } = open;
  const files = branch.trees.changedPaths(open.tree, tree);
  if (filled) ledger.record({ type: "byproducts", created: [], rewritten: [], filled });
  const ref = branch.keep(tree, `iteration-${iteration}`, open.head);
  ledger.record({
    type: "amended",
    iteration,
    tree,
    ref,
    changed: files.length,
    files: files.slice(0, FILES_RECORDED),
    summary,
  });
}

/** Passes on to the checker and the report what the guard saw and let through. */
export function recordRemarks(journal: Journal, { remarks, watch }: Pick<Proved, "remarks" | "watch">): void {
  const { tree, remarks: earlier } = campaignOf(journal);
  if (remarks.length === 0 && !watch && earlier.length === 0) return;
  const more = remarks.length - REMARKS_RECORDED;
  const listed = [
    ...remarks.slice(0, REMARKS_RECORDED),
    ...(more > 0 ? [`${more} more like these are left out.`] : []),
  ];
  journal.ledger.record({ type: "remarks", tree, remarks: listed, watch });
}

/** Keeps the attempt under a ref, and takes the campaign back to the iteration's start. */
export function setAside(
  { journal, branch }: Keeper,
  { iteration, tree, head }: OpenIteration,
  rejection: Rejection,
): void {
  const ref = branch.keep(campaignOf(journal).tree, `iteration-${iteration}`, head);
  const violations =
    rejection.kind === "violation"
      ? rejection.violations.slice(0, 50).map((violation) => ({
          rule: violation.rule,
          paths: violation.paths.slice(0, 50),
          ...(violation.rule === "referee-denied" && { referee: violation.reason }),
        }))
      : undefined;
  const cause = rejection.kind === "unkept" ? rejection.cause : rejection.kind === "violation" ? "violation" : "drift";
  journal.ledger.record({
    type: "set-aside",
    iteration,
    cause,
    summary: rejectionText(rejection),
    violations,
    ref,
    tree,
  });
}
