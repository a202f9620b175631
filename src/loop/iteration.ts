// One iteration, from top to bottom.

import { join } from "node:path";
import { wasTurnedAway } from "../agents/cost.ts";
import type { Call } from "../agents/process.ts";
import { findingsText } from "../agents/reply.ts";
import { criterionOf } from "../contract/schema.ts";
import { violationText } from "../guard/violation-text.ts";
import type { Payloads } from "../ledger/events.ts";
import type { OpenIteration } from "../ledger/state.ts";
import { readTextIfPresent } from "../system/files.ts";
import { GitError } from "../system/git.ts";
import type { Appeal } from "./assess/appeal.ts";
import type { Decision, Rejection } from "./assess/assess.ts";
import { assessAttempt } from "./assess-attempt.ts";
import { TROUBLED_CALLS, troubledMaker } from "./calls/retry.ts";
import { idleMaker } from "./calls/turned-away.ts";
import { verdictFor } from "./checking.ts";
import type { Run } from "./context.ts";
import { candidateOf, checkerOf, landerOf, proverOf } from "./context.ts";
import { Halt } from "./halt.ts";
import type { Journal } from "./journal.ts";
import { campaignOf } from "./journal.ts";
import { land } from "./landing/land.ts";
import type { Made } from "./making/attempt.ts";
import { recordAttempt, recordRemarks, setAside } from "./making/attempt.ts";
import { weigh } from "./measuring/weigh.ts";
import type { Result } from "./outcome.ts";
import { endingEntries, failure, red, rejected } from "./outcome.ts";
import { passPlannedTests } from "./planned-tests.ts";
import { observeAll } from "./proving/observe.ts";
import { proveAll, upTo } from "./proving/proofs.ts";
import { checksForAttempt } from "./proving/selection.ts";
import { askReferee } from "./referee.ts";
import { beginTurn, callMaker, collectTurn } from "./turn.ts";

export async function iterate(run: Run, criterion: string): Promise<void> {
  const { workspace } = run.folders;
  const open = await beginTurn(run, criterion);
  const call = await callMaker(run, workspace, open);
  await conclude(run, open, { ...(await collectTurn(run, workspace, open, true)), call });
}

/** All that follows a maker's turn. */
export async function conclude(run: Run, open: OpenIteration, made: Made): Promise<void> {
  const { call, violations } = made;
  const attempt = await recordAttempt(proverOf(run), open, made);
  const neverStarted = call?.toolCalls === 0 && wasTurnedAway(call) && attempt.changed === 0 && !attempt.violations;
  const { outcome } = neverStarted
    ? endIteration(run, open, { outcome: "unstarted" })
    : await finishIteration(run, open, attempt);
  if (!call) return;
  const lasting = violations.find((violation) => violation.rule === "watched-file" && !violation.restored);
  if (lasting) throw new Halt("needs-human", `${violationText(lasting)} Look at it before the next run.`);
  run.caller.requireWorking("maker", call);
  if (outcome !== "verified") requireProgress(run.journal, call);
  const wasIdle = attempt.changed === 0 && !call.abilities.toolActivity;
  const idle = wasIdle && idleMaker(campaignOf(run.journal).histories, open.iteration);
  if (idle) throw Halt.of(idle);
}

async function judge(run: Run, open: OpenIteration, attempt: Payloads["attempt"]): Promise<Result> {
  const assessed = await assessAttempt(run, open, attempt);
  const ruled = async (found: Decision | Appeal): Promise<Decision> =>
    found.kind === "appeal" ? askReferee(checkerOf(run), open, found) : found;
  const proved = await ruled(assessed);
  const decision =
    proved.kind === "proved" && proved.green ? await ruled(await weigh(candidateOf(run), open, proved)) : proved;
  if (decision.kind !== "proved") return reject(run, open, decision);
  recordRemarks(run.journal, decision);
  await observeAll(candidateOf(run));
  if (!decision.green) return red(attempt, decision);
  if (attempt.blocked) return { outcome: "parked" };

  const failed = await passPlannedTests(run, open.criterion, decision.proofs);
  // A hidden test tells the maker nothing new, however it fails.
  if (failed)
    return {
      ...failure("red", failed.summary),
      log: failed.log,
      ...(failed.fingerprint && { fingerprint: failed.fingerprint }),
    };

  const verdict = await verdictFor(checkerOf(run), open.criterion);
  if (verdict.kind === "parked") return { outcome: "parked" };
  if (verdict.kind === "refuted" && criterionOf(run.contract, open.criterion).measure)
    return reject(run, open, {
      kind: "unkept",
      cause: "refuted",
      summary: `The checker refuted the gain.\n${findingsText(verdict.findings)}`,
    });
  if (verdict.kind === "refuted") return failure("refuted", findingsText(verdict.findings));
  const refusal = run.trial ? undefined : await land(landerOf(run));
  return refusal ? failure("hook-refused", refusal) : { outcome: "verified" };
}

async function reject(run: Run, open: OpenIteration, rejection: Rejection): Promise<Result> {
  const { tree } = campaignOf(run.journal);
  setAside(proverOf(run), open, rejection);
  await run.folders.workspace.discard(tree, open.tree);
  const ids = rejection.kind === "drift" ? rejection.broken.flatMap(({ criterion }) => criterion ?? []) : [];
  const restored = candidateOf(run, checksForAttempt(run.contract, campaignOf(run.journal), open.criterion, [], ids));
  // The world may have moved, and not the attempt.
  const broken = new Set(rejection.kind === "drift" ? rejection.broken.map(({ definition }) => definition) : []);
  if (broken.size > 0)
    await proveAll(
      restored,
      upTo(restored.checks, ({ definition }) => broken.has(definition)),
    );
  // Setting an attempt aside does not undo what it did outside the tree.
  await observeAll(restored);
  return rejected(rejection);
}

/** Judges the attempt. If the run ends first, the next one carries on from here. */
export async function finishIteration(run: Run, open: OpenIteration, attempt: Payloads["attempt"]): Promise<Result> {
  try {
    return endIteration(run, open, await judge(run, open, attempt));
  } catch (error) {
    if (error instanceof Halt || error instanceof GitError)
      run.journal.ledger.record({ type: "iteration-suspended", iteration: open.iteration });
    throw error;
  }
}

export function endIteration({ journal }: Run, open: OpenIteration, result: Result): Result {
  for (const entry of endingEntries(open, result)) journal.ledger.record(entry);
  return result;
}

function requireProgress(journal: Journal, call: Call): void {
  const { calls, log } = campaignOf(journal).trouble;
  const file = join(journal.paths.home, log);
  if (calls >= TROUBLED_CALLS) throw Halt.of(troubledMaker(call, calls, { file, text: readTextIfPresent(file) ?? "" }));
}
