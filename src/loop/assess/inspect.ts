import { isDeepStrictEqual } from "node:util";
import type { CheckResult } from "../../guard/compare.ts";
import { leafOf, namesOf } from "../../guard/compare.ts";
import type { Edit, Layout } from "../../guard/edits.ts";
import { judgeEdits } from "../../guard/edits.ts";
import { droppedScripts, droppedTests, remarksOn } from "../../guard/findings.ts";
import { addsPlainTests } from "../../guard/plain-tests.ts";
import { weakenedPlannedTests } from "../../guard/planned-tests.ts";
import type { CriterionState } from "../../ledger/criterion-state.ts";
import { criterionStates } from "../../ledger/criterion-state.ts";
import type { Proof, Violation, Watch } from "../../ledger/events.ts";
import type { ReportedProof } from "../../prove/checks.ts";
import { campaignOf } from "../journal.ts";
import { editedMeasures } from "../measuring/pinned.ts";
import { type Baseline, baselineOf } from "../proving/baseline.ts";
import type { Candidate } from "../proving/candidate.ts";
import { declaredIn } from "../proving/declared.ts";
import { gutting } from "./gutted.ts";
import { followMoves } from "./moved-modules.ts";
import { redefinitions, unfairAdvantage, withPinned } from "./pinned-judge.ts";
import { readSource } from "./source.ts";
import { changedTestData } from "./test-data.ts";
import { watchItFail } from "./watch.ts";

/** What the guard learns of a tree before it is proven. */
export interface Inspection {
  violations: Violation[];
  /** The changes to judge files outside `unpin`. */
  edits: Edit[];
  /** How each check did with the pinned judge files, in the order of the checks. Empty if that was not tried. */
  pinned: CheckResult[];
  /** How the edited judge catches less than the pinned one. The proofs may yet show a plainer fault. */
  gutted?: Violation;
  remarks: string[];
  watch?: Watch;
}

export async function layoutOf(candidate: Candidate): Promise<Layout> {
  const commands = candidate.checks.map(({ command }) => command);
  const baselines: Baseline[] = [];
  for (const command of commands) baselines.push(await baselineOf(candidate, command));
  const layout = {
    prefix: candidate.prefix,
    scripts: new Set(baselines.flatMap(({ scripts }) => scripts)),
    declared: await declaredIn(
      candidate,
      commands,
      baselines.flatMap(({ runners = [] }) => runners),
    ),
  };
  return { ...layout, data: changedTestData(candidate, layout) };
}

/**
 * Whether a later attempt may run the checks with the pinned judge files in this one's place. No check was red for plain new
 * tests to mend, and the last item of a list makes that run for all of them, before the goal can be met.
 */
function pinnedRunCanWait({ journal, checks }: Candidate, edits: Edit[], criterion: string | undefined): boolean {
  const before = campaignOf(journal).open?.before;
  const needsAnAttempt = ({ id, check, status }: CriterionState): boolean =>
    id !== criterion && check === undefined && status === "open";
  return (
    criterion !== undefined &&
    checks.every(({ definition }) => before?.get(definition)?.green) &&
    criterionStates(journal.ledger.state).some(needsAnAttempt) &&
    edits.every(addsPlainTests)
  );
}

/** Compares the tree with the pinned one. `watched` is the criterion whose new tests are to be seen failing. */
export async function inspect(candidate: Candidate, watched?: string): Promise<Inspection> {
  const { trees, pin, tree, checks } = candidate;
  const [layout, unpinned] = [await layoutOf(candidate), candidate.isUnpinned()];
  const all = judgeEdits(trees, pin.tree, tree, layout);
  const { edits, remarks } = followMoves(
    candidate,
    all.filter(({ path }) => !unpinned(path)),
    layout,
  );
  const source = readSource(candidate, layout);
  const inspection: Inspection = {
    violations: [
      ...source.violations,
      ...editedMeasures(candidate),
      ...(await redefinitions(candidate, edits)),
      ...weakenedPlannedTests(edits, campaignOf(candidate.journal).plans),
    ],
    edits,
    pinned: [],
    remarks: [...remarks, ...remarksOn(all), ...source.remarks],
  };
  if (inspection.violations.length > 0) return inspection;
  const restored = withPinned(candidate, edits);
  if (restored !== tree && !pinnedRunCanWait(candidate, edits, watched)) {
    await candidate.show(restored);
    for (const { command } of checks) {
      const same =
        inspection.pinned[
          checks.findIndex((other) => other.criterion?.planned && isDeepStrictEqual(other.command, command))
        ];
      inspection.pinned.push(same ?? (await candidate.tryOut(command, "pinned")));
    }
  }
  inspection.gutted = await gutting(candidate, edits);
  const picked = checks.find(({ criterion }) => criterion && criterion.id === watched);
  return { ...inspection, watch: picked && (await watchItFail(candidate, picked.command, all)) };
}

/** What the tree's proofs, one for each check, show to have been done to the judge. */
export async function weakenings(
  candidate: Candidate,
  { edits, pinned, gutted }: Inspection,
  proofs: ReportedProof[],
  earlier: Map<string, Proof>,
): Promise<Violation[]> {
  // A check that was weakened before the attempt, as by a tool that has gone, is only red.
  const isNew = ({ problem, definition = "" }: Proof): boolean =>
    (problem === "weakened" || problem === "masked") && earlier.get(definition)?.problem !== problem;
  const paths = edits.map(({ path }) => path);
  const shown = proofs
    .filter(isNew)
    .map(({ excerpt = "" }): Violation => ({ rule: "check-weakened", paths, evidence: excerpt }));
  if (shown.length > 0) return shown;
  const running = new Set(proofs.flatMap(({ report }) => namesOf(report, "passed", "failed")).map(leafOf));
  // Only all of the checks together show that a test no longer runs. They ran when it was taken out.
  const gone = candidate.isPartial ? [] : edits;
  const dropped = droppedTests(gone, (name) => running.has(name));
  if (dropped.length > 0) return dropped;
  for (const [index, { command }] of candidate.checks.entries()) {
    const [before, proof] = [pinned[index], proofs[index]];
    const edited = proof && {
      report: proof.report,
      green: !proof.oldFailures && (proof.green || proof.problem === "holdout"),
    };
    const unfair = before && edited && (await unfairAdvantage(candidate, command, edits, before, edited));
    if (unfair) return [unfair];
  }
  if (gutted) return [gutted];
  // A check that reports its tests says nothing of the declared files of one that does not.
  if (proofs.every(({ report }) => report) && proofs.length > 0) return [];
  return droppedScripts(gone).filter(
    ({ paths }) =>
      !proofs.some(({ report }) => report) || gone.some(({ path, declared }) => declared && paths.includes(path)),
  );
}
