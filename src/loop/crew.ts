// Several makers at once. Only the making is parallel: each result is merged, then judged like any other attempt.

import type { Call } from "../agents/process.ts";
import { shareOf } from "../agents/spending.ts";
import type { CriterionState } from "../ledger/criterion-state.ts";
import { fingerprintOf } from "../prove/failure.ts";
import { findLane, mergeTrees, openLane } from "../workspace/lanes.ts";
import { positionOf } from "../workspace/reclaim.ts";
import { campaignOf, Halt, type Run } from "./context.ts";
import { sealJudge } from "./guarding/sealing.ts";
import { beginIteration, concludeIteration, endIteration } from "./iteration.ts";
import { reclaimBranch } from "./making/attempt.ts";
import { make } from "./making/make.ts";
import { shelveRefuted } from "./making/shelve.ts";
import { runOnce } from "./proving/run-once.ts";
import { putBack } from "./proving/tidy.ts";
import type { StopInput } from "./stop.ts";

const UNREVIEWED_IN_A_CREW = 10;

/** The criteria to work on at once, within the iterations that are left. Pure. */
export const crewFor = ({ criteria, iterations, budget }: StopInput, size: number): string[] =>
  criteria
    .filter(({ status }: CriterionState) => status === "open")
    .toSorted((a, b) => b.risk - a.risk)
    .slice(0, Math.min(size, budget.iterations - iterations))
    .map(({ id }) => id);

/** Pauses the loop while more of its commits await review than the contract allows. */
export function requireReview({ contract, workspace: { git, base, branch } }: Run, size: number): void {
  const cap = contract.budget.unreviewed ?? (size > 1 ? UNREVIEWED_IN_A_CREW : undefined);
  if (cap === undefined || !base) return;
  const waiting = Number(
    git.ask(["rev-list", "--count", "--grep=^Proofloop-Tree: ", `refs/heads/${base}..refs/heads/${branch}`]),
  );
  if (waiting >= cap)
    throw new Halt(
      "needs-human",
      `Commits on ${branch} that await review: ${waiting}. Merge them into ${base}, or raise budget.unreviewed.`,
    );
}

async function laneRun(run: Run, lane: number, makers: number): Promise<Run> {
  const { contract, signal } = run;
  const { tree, iterations } = campaignOf(run);
  const workspace = openLane(run.workspace, lane, tree);
  const member = { ...run, workspace, lane: { iteration: iterations + lane + 1, left: shareOf(run, makers) } };
  if (!contract.workspace.setup) return member;
  const result = await runOnce(member, contract.workspace.setup, `setup-${lane}`);
  signal.throwIfAborted();
  if (!result.green)
    throw new Halt("needs-human", `The set-up exited ${result.exit} in ${workspace.directory}:\n${result.excerpt}`);
  workspace.restore(tree, `lane-${lane}-setup`);
  return member;
}

/** Merges and judges, one by one, the lanes that are still owed. `calls` is empty after a crash. */
export async function integrate(run: Run, calls: (Call | undefined)[] = []): Promise<void> {
  const { workspace, contract } = run;
  const { crew } = campaignOf(run);
  for (const { lane, criterion, iteration } of [...(crew?.lanes ?? [])]) {
    run.signal.throwIfAborted();
    const base = crew?.tree ?? "";
    const laneDisk = findLane(workspace, lane, base)?.disk;
    const theirs = laneDisk?.snapshot() ?? base;
    laneDisk?.unreadable.refuseNew();
    const ref = workspace.keep(theirs, `iteration-${iteration}-lane`);
    shelveRefuted(run, criterion);
    const open = beginIteration(run, criterion, iteration);
    const { tree, conflicts } = mergeTrees(workspace.git, base, open.tree, theirs);
    if (conflicts.length > 0 || !contract.criteria.some(({ id }) => id === criterion)) {
      const summary = `Not landed: it conflicts with other work in ${conflicts.slice(0, 10).join(", ") || "the contract"}.`;
      run.ledger.record({ type: "kept", ref, summary: summary.slice(0, -1) });
      endIteration(run, open, {
        outcome: "conflict",
        summary: `${summary} It is kept as ${ref}.`,
        fingerprint: fingerprintOf(summary),
      });
      continue;
    }
    if (workspace.disk.snapshot() !== open.tree)
      putBack(run, open.tree, "checkout", "What changed while the crew worked");
    workspace.disk.checkOut(open.tree, tree);
    await concludeIteration(run, open, calls[lane]);
  }
}

export async function runCrew(run: Run, criteria: string[]): Promise<void> {
  shelveRefuted(run);
  const lanes: Run[] = [];
  for (const lane of criteria.keys()) lanes.push(await laneRun(run, lane, criteria.length));
  for (const { workspace } of lanes) workspace.disk.unreadable.tolerate();
  const { tree, iterations } = campaignOf(run);
  run.ledger.record({
    type: "crew-started",
    tree,
    lanes: criteria.map((criterion, lane) => ({ lane, criterion, iteration: iterations + lane + 1 })),
  });
  await sealJudge(run, { iteration: iterations + 1, tree });
  const position = positionOf(run.workspace);
  // Every maker must have ended before a fault in one of them ends the run.
  const results = await Promise.allSettled(lanes.map((lane, index) => make(lane, criteria[index] ?? "")));
  // Lanes share their branches with this workspace.
  reclaimBranch(run, position);
  for (const result of results) if (result.status === "rejected") throw result.reason;
  await integrate(
    run,
    results.map((result) => (result.status === "fulfilled" ? result.value : undefined)),
  );
}
