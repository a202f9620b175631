// Several makers at once. Only the making is parallel: each result is merged, then judged like any other attempt.

import type { Call } from "../agents/process.ts";
import type { Contract } from "../contract/schema.ts";
import type { CriterionState } from "../ledger/criterion-state.ts";
import { planPath } from "../plan/plan-file.ts";
import type { LoopBranch } from "../workspace/loop-branch.ts";
import type { Run } from "./context.ts";
import { Halt } from "./halt.ts";
import { conclude, endIteration } from "./iteration.ts";
import { campaignOf } from "./journal.ts";
import { mergeWork } from "./making/conflicts.ts";
import { followPlannedTests } from "./planned-tests.ts";
import { proveIfUnproven } from "./prove-tree.ts";
import type { StopInput } from "./stop.ts";
import {
  bringTests,
  callMaker,
  collectTurn,
  openIteration,
  prepareMaker,
  shelveOthers,
  startOf,
  watchFiles,
} from "./turn.ts";

const UNREVIEWED_IN_A_CREW = 10;

const hasConflicted = ({ history }: CriterionState): boolean => !!history.shelved?.conflicts;

/** The criteria to work on at once, within the iterations that are left. Pure. */
export const crewFor = ({ criteria, iterations, budget }: StopInput, size: number): string[] =>
  criteria
    .filter(({ status, toPlan }) => status === "open" && !toPlan)
    .toSorted((a, b) => b.risk - a.risk)
    // Those whose work has conflicted take turns, or they would conflict with each other again.
    .filter((one, _index, all) => !hasConflicted(one) || one === all.find(hasConflicted))
    .slice(0, Math.min(size, budget.iterations - iterations))
    .map(({ id }) => id);

/** Pauses the loop while more of its commits await review than the contract allows. */
export function requireReview({ budget }: Contract, { git, base, name }: LoopBranch, size: number): void {
  const cap = budget.unreviewed ?? (size > 1 ? UNREVIEWED_IN_A_CREW : undefined);
  if (cap === undefined || !base) return;
  const waiting = Number(
    git.ask(["rev-list", "--count", "--grep=^Proofloop-Tree: ", `refs/heads/${base}..refs/heads/${name}`]),
  );
  if (waiting >= cap)
    throw new Halt(
      "needs-human",
      `Commits on ${name} that await review: ${waiting}. Merge them into ${base}, or raise budget.unreviewed.`,
    );
}

/** Merges and judges, one by one, the lanes that are still owed. `calls` is empty after a crash. */
export async function integrate(run: Run, calls: (Call | undefined)[] = []): Promise<void> {
  const { journal, folders, contract } = run;
  const { branch } = folders;
  const { crew, head } = campaignOf(journal);
  if (!crew) return;
  for (const { lane, criterion, iteration, from = crew.tree } of [...crew.lanes]) {
    journal.signal.throwIfAborted();
    const { found, ...made } = await collectTurn(
      run,
      folders.lane(lane),
      { iteration, head, tree: crew.tree, at: crew.at },
      true,
    );
    const ref = branch.keep(found, `iteration-${iteration}-lane`);
    // Hidden tests that have stalled the lane before are read while its work is still in the tree.
    await followPlannedTests(run);
    await shelveOthers(run, []);
    await proveIfUnproven(run);
    if (await bringTests(run, criterion)) await proveIfUnproven(run);
    const open = openIteration(run, criterion, iteration);
    const work = { from, to: found };
    const { tree, conflicts } = mergeWork(branch.trees, work, open.tree, planPath(contract, branch.git));
    if (conflicts.length === 0 && contract.criteria.some(({ id }) => id === criterion)) {
      await conclude(run, open, { ...made, found: tree, call: calls[lane] });
      continue;
    }
    const summary = `Not landed: it conflicts with other work in ${conflicts.slice(0, 10).join(", ") || "the contract"}`;
    journal.ledger.record({ type: "kept", ref, summary, conflicting: { criterion, ...work } });
    // Other work has landed, so this is no sign of a stall.
    endIteration(run, open, { outcome: "conflict", summary: `${summary}. It is kept as ${ref}.` });
  }
}

export async function runCrew(run: Run, criteria: string[]): Promise<void> {
  const { journal, folders, caller } = run;
  await shelveOthers(run, []);
  await proveIfUnproven(run);
  const { tree, iterations } = campaignOf(journal);
  const lanes = criteria.map((criterion, lane) => {
    const from = startOf(journal, folders.branch, criterion);
    if (from !== tree) folders.branch.keep(from, `tests-${criterion}`);
    return { lane, criterion, iteration: iterations + lane + 1, from: from === tree ? undefined : from };
  });
  for (const { lane, criterion, iteration } of lanes) {
    await folders.lane(lane).discard(tree, tree);
    await prepareMaker(run, folders.lane(lane), criterion, iteration);
  }
  await watchFiles(run, folders.lane(0), iterations + 1, tree);
  const shares = lanes.map(() => caller.share(lanes.length));
  journal.ledger.record({ type: "crew-started", tree, lanes });
  // Every maker must have ended before a fault in one of them ends the run.
  const results = await Promise.allSettled(
    lanes.map(({ lane, ...start }) => callMaker(run, folders.lane(lane), start, shares[lane])),
  );
  for (const result of results) if (result.status === "rejected") throw result.reason;
  await integrate(
    run,
    results.map((result) => (result.status === "fulfilled" ? result.value : undefined)),
  );
}
