import { requireWorkingAgent } from "../agents/call.ts";
import { wasTurnedAway } from "../agents/cost.ts";
import type { Call } from "../agents/process.ts";
import { findingsText } from "../agents/reply.ts";
import { requireAvailable, requireProgress } from "../agents/retry.ts";
import { isSettled } from "../ledger/criterion-state.ts";
import type { Failure, Outcome, Proof } from "../ledger/events.ts";
import type { OpenIteration } from "../ledger/state.ts";
import { fingerprintOf } from "../prove/failure.ts";
import { verify } from "../review/verify.ts";
import { GitError } from "../system/git.ts";
import { digest } from "../system/hash.ts";
import { clip } from "../system/text.ts";
import { positionOf } from "../workspace/reclaim.ts";
import { campaignOf, criterionStateOf, Halt, type Run } from "./context.ts";
import { noticeEditedPackages } from "./guarding/edited-packages.ts";
import { relianceOnIgnored } from "./guarding/ignored-work.ts";
import { inspect, recordRemarks, violationsOf, weakenings } from "./guarding/inspect.ts";
import { NOT_PUT_BACK, sealJudge } from "./guarding/sealing.ts";
import { land } from "./landing/land.ts";
import { collectAttempt, setAside } from "./making/attempt.ts";
import { make } from "./making/make.ts";
import { sortSharedFiles } from "./making/shared-files.ts";
import { checksOf, proveAll, proveForDrift } from "./proving/checks.ts";
import { observeAll } from "./proving/observe.ts";

type Result = { outcome: Outcome } & Partial<Failure>;

const failure = (outcome: Outcome, summary: string): Result => ({
  outcome,
  summary,
  fingerprint: fingerprintOf(summary),
});

function reject(run: Run, open: OpenIteration, violations: string[]): Result | undefined {
  if (violations.length === 0) return undefined;
  const summary = clip([...new Set(violations)].join("\n"), 4000);
  setAside(run, open, "violation", summary);
  return failure("violation", `The attempt was set aside.\n${summary}`);
}

async function rejectDrift(run: Run, open: OpenIteration, proofs: Proof[]): Promise<Result | undefined> {
  const drift = await proveForDrift(run, open.before, proofs);
  if (drift.length === 0) return undefined;
  const broken = `Drift: it broke ${drift.map(({ command }) => `\`${command}\``).join(", ")}, which was green.`;
  setAside(run, open, "drift", broken);
  // The world may have moved, and not the attempt.
  await proveAll(
    run,
    checksOf(run).filter((check) => drift.some(({ definition }) => definition === check.definition)),
  );
  const summary = clip(`The attempt was set aside. ${broken}\n${drift[0]?.excerpt}`, 4000);
  return { outcome: "drift", summary, fingerprint: digest(drift.map(({ fingerprint }) => fingerprint)) };
}

/** Whether the attempt's proofs are about to count for something. Only then is it worth a look at the ignored files. */
const madeProgress = ({ criterion, before }: OpenIteration, proofs: Proof[]): boolean =>
  proofs.every((proof) => proof.criterion !== criterion || proof.green) ||
  proofs.some(({ green, definition = "" }) => green && !before.get(definition)?.green);

/** Guards the attempt, and proves it against the pinned judge. A result means that it is not to be verified. */
async function proveAttempt(run: Run, open: OpenIteration): Promise<Result | undefined> {
  const violations = await violationsOf(run, open);
  if (violations.length > 0) return reject(run, open, violations);
  const inspection = await inspect(run, open.criterion);
  if (inspection.violations.length > 0) return reject(run, open, inspection.violations);
  const proofs = await proveAll(run);
  const rejected =
    reject(run, open, await weakenings(run, inspection, proofs, open.before)) ?? (await rejectDrift(run, open, proofs));
  if (rejected) return rejected;
  const progress = madeProgress(open, proofs);
  // This comes first, since the experiments may install the packages anew.
  const edited = progress && noticeEditedPackages(run, open);
  const { refusal, remark } = progress ? await relianceOnIgnored(run) : {};
  inspection.remarks.unshift(...[edited, remark].flatMap((text) => text || []));
  recordRemarks(run, inspection, proofs);
  return refusal ? failure("red", refusal) : undefined;
}

/** Where the picked criterion stands once the attempt has stayed in the tree. */
function resultOf(run: Run, { criterion, attempt }: OpenIteration): Result {
  const { status, proof, verdict } = criterionStateOf(run, criterion);
  const { landRefused, tree } = campaignOf(run);
  if (isSettled(status)) return { outcome: "verified" };
  if (status === "parked") return { outcome: "parked" };
  if (proof?.green === false) {
    const change = attempt?.changed
      ? `after changes to ${clip(attempt.files.join(", "), 500)}`
      : "and nothing had been changed";
    return { outcome: "red", summary: `The check was red ${change}.`, fingerprint: proof.fingerprint };
  }
  if (landRefused?.tree === tree) return failure("hook-refused", landRefused.summary);
  return failure("refuted", findingsText(verdict?.findings ?? []));
}

async function verifyAndLand(run: Run, open: OpenIteration): Promise<Result> {
  await observeAll(run);
  const { status } = criterionStateOf(run, open.criterion);
  const green = status === "unverified" || status === "stale";
  if (green && !open.attempt?.blocked) await verify(run, [open.criterion]);
  if (!open.attempt?.blocked) await land(run);
  return resultOf(run, open);
}

export function endIteration({ ledger }: Run, { iteration, criterion, attempt }: OpenIteration, result: Result): void {
  const blocked = attempt?.blocked;
  if (blocked) ledger.record({ type: "parked", criterion, ...blocked });
  const stayed = !["violation", "drift", "interrupted"].includes(result.outcome);
  ledger.record({
    type: "iteration-ended",
    iteration,
    criterion,
    ...(blocked && stayed ? { outcome: "parked" } : result),
  });
}

/** Guards, proves, verifies and lands the open iteration's attempt. If the run ends first, the next one carries on. */
export async function judgeAttempt(run: Run, open: OpenIteration): Promise<void> {
  try {
    const result =
      (await proveAttempt(run, open)) ??
      ((await sortSharedFiles(run, open)) ? await proveAttempt(run, open) : undefined) ??
      (await verifyAndLand(run, open));
    // Setting an attempt aside does not undo what it did outside the tree.
    if (open.setAside) await observeAll(run);
    endIteration(run, open, result);
  } catch (error) {
    if (error instanceof Halt || error instanceof GitError)
      run.ledger.record({ type: "iteration-suspended", iteration: open.iteration });
    throw error;
  }
}

/** Records the iteration before any agent starts, so that a crash still counts it. */
export function beginIteration(run: Run, criterion: string, iteration?: number): OpenIteration {
  const campaign = campaignOf(run);
  const start = {
    iteration: iteration ?? campaign.iterations + 1,
    criterion,
    tree: campaign.tree,
    ...positionOf(run.workspace),
  };
  run.workspace.disk.unreadable.tolerate();
  run.ledger.record({ type: "iteration-started", ...start });
  if (!campaign.open) throw new Error("The iteration did not open.");
  return campaign.open;
}

/** All that follows the maker's call. `call` is undefined if the run that made it has ended since. */
export async function concludeIteration(run: Run, open: OpenIteration, call: Call | undefined): Promise<void> {
  await collectAttempt(run, open, call);
  const idle = open.attempt?.changed === 0 && open.attempt.tampering.length === 0 && call?.toolCalls === 0;
  if (idle && wasTurnedAway(call)) endIteration(run, open, { outcome: "unstarted" });
  else await judgeAttempt(run, open);
  if (!call) return;
  const lasting = open.attempt?.tampering.find((violation) => violation.endsWith(NOT_PUT_BACK));
  if (lasting) throw new Halt("needs-human", `${lasting} Look at it before the next run.`);
  requireWorkingAgent("maker", call);
  requireAvailable(run, "maker", call);
  if (!isSettled(criterionStateOf(run, open.criterion).status)) requireProgress(run, call);
}

export async function iterate(run: Run, criterion: string): Promise<void> {
  const open = beginIteration(run, criterion);
  await sealJudge(run, open);
  await concludeIteration(run, open, await make(run, criterion));
}
