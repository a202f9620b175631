// An attempt that is rejected only for changing judge files is proven once more with its own, to see whether a referee must be asked.

import { leafOf, namesOf } from "../../guard/compare.ts";
import type { Edit } from "../../guard/edits.ts";
import { judgeEdits } from "../../guard/edits.ts";
import { droppedTests, remarksOn } from "../../guard/findings.ts";
import { evadedGoal, isAppealable } from "../../guard/goal-tests.ts";
import { changedPlannedTests } from "../../guard/planned-tests.ts";
import type { Violation } from "../../ledger/events.ts";
import type { Pin } from "../../ledger/state.ts";
import { pinAt } from "../../ledger/state.ts";
import type { Measured } from "../../prove/in-folder.ts";
import { formatCommand } from "../../system/command.ts";
import { campaignOf } from "../journal.ts";
import { baselineOf } from "../proving/baseline.ts";
import { Candidate } from "../proving/candidate.ts";
import { driftIn } from "../proving/drift.ts";
import type { Attempt, Proved, Violated } from "./assess.ts";
import { proveGuarded } from "./assess.ts";
import { layoutOf } from "./inspect.ts";
import { withPinned } from "./pinned-judge.ts";
import { readSource } from "./source.ts";

export interface Appeal {
  kind: "appeal";
  /** What the guard has against it, and the judge files that it changed. */
  violations: Violation[];
  edits: Edit[];
  /** What the checks print with the pinned judge files. */
  pinnedOutput: string;
  /** The tests that define the goal and that it has got out of the way. */
  evaded: Violation[];
  /** What holds if the change is allowed. */
  proved: Proved;
  pin: Pin;
}

async function evadedGoals(candidate: Candidate, own: Proved, pinned: Measured[], edits: Edit[]): Promise<Violation[]> {
  const dropped = droppedTests(edits, () => false).flatMap((violation) =>
    "names" in violation ? violation.names : [],
  );
  const evaded: Violation[] = [];
  for (const [index, { command, criterion }] of candidate.checks.entries()) {
    const [{ report, red }, proof, before] = [await baselineOf(candidate, command), own.proofs[index], pinned[index]];
    const failed = [...new Set(namesOf(report, "failed"))];
    const names = criterion?.mustPass?.length
      ? failed.filter((name) => criterion.mustPass?.some((part) => name.includes(part)))
      : failed;
    if (!criterion || !proof || !before || !(red || failed.length > 0) || (names.length === 0 && failed.length > 0))
      continue;
    const isDropped = (name: string): boolean => dropped.some((other) => leafOf(name).includes(other));
    const found = evadedGoal({ names, pinned: before, own: proof, isDropped });
    if (found)
      evaded.push({
        rule: "goal-test-changed",
        paths: edits.map(({ path }) => path),
        command: formatCommand(command),
        names: found,
      });
  }
  return evaded;
}

/** Undefined if the attempt would be rejected whatever a referee says. `candidate` must have all of the contract's checks. */
export async function appealOf(
  candidate: Candidate,
  attempt: Attempt,
  { violations, proofs }: Violated,
): Promise<Appeal | undefined> {
  const { trees, tree, pin } = candidate;
  const isRed = proofs?.some(
    ({ criterion, green, problem }) => criterion === attempt.criterion && !green && problem !== "weakened",
  );
  if (isRed || !isAppealable(violations)) return undefined;
  const unpinned = candidate.isUnpinned();
  const edits = judgeEdits(trees, pin.tree, tree, await layoutOf(candidate)).filter(({ path }) => !unpinned(path));
  if (edits.length === 0) return undefined;

  const own = new Candidate(candidate, { tree, pin: pinAt(tree), baseline: { head: candidate.origin } });
  const proved = await proveGuarded(own, attempt.before, attempt.criterion);
  if (proved.kind !== "proved" || !proved.green || proved.proofs.some(({ problem }) => problem === "masked"))
    return undefined;
  if (
    (await driftIn(own, { tree: attempt.from, proofs: attempt.before, landed: attempt.landed }, proved.proofs)).length >
    0
  )
    return undefined;

  await candidate.show(withPinned(candidate, edits));
  const pinned: Measured[] = [];
  for (const { command } of candidate.checks) pinned.push(await candidate.tryOut(command, "pinned"));
  const remarks = [...remarksOn(edits), ...readSource(candidate, await layoutOf(candidate)).remarks];
  return {
    kind: "appeal",
    violations,
    edits,
    pinnedOutput: pinned.flatMap(({ command, excerpt }) => (excerpt ? `$ ${command}\n${excerpt}` : [])).join("\n\n"),
    evaded: [
      ...(await evadedGoals(candidate, proved, pinned, edits)),
      ...changedPlannedTests(edits, campaignOf(candidate.journal).plans),
    ],
    proved: { ...proved, remarks },
    pin: own.pin,
  };
}
