// Guards a tree and proves it. Nothing here changes the campaign: the caller acts on the decision.

import type { Edit } from "../../guard/edits.ts";
import { judgeEdits } from "../../guard/edits.ts";
import { judgesOwnFiles } from "../../guard/resolve-check.ts";
import { scopeViolations } from "../../guard/scope.ts";
import { lostLines } from "../../guard/test-text.ts";
import type { Proof, Violation, Watch } from "../../ledger/events.ts";
import { planPath } from "../../plan/plan-file.ts";
import type { ReportedProof } from "../../prove/checks.ts";
import { pathIn } from "../../prove/in-folder.ts";
import type { SetupFailure } from "../../workspace/folder.ts";
import { isDependencyFile } from "../../workspace/installers/installs.ts";
import { campaignOf } from "../journal.ts";
import type { Candidate } from "../proving/candidate.ts";
import type { Drift } from "../proving/drift.ts";
import { driftIn } from "../proving/drift.ts";
import type { Recorder } from "../proving/proofs.ts";
import { proveAll } from "../proving/proofs.ts";
import { inspect, layoutOf, weakenings } from "./inspect.ts";

export interface Attempt {
  /** The tree that the maker started from, and its proofs. */
  from: string;
  before: Map<string, Proof>;
  /** The proofs of what has landed. */
  landed: Map<string, Proof>;
  /** What the maker was asked to do. */
  criterion: string;
  /** What it did that no comparison of trees shows. */
  violations: Violation[];
}

export interface Violated {
  kind: "violation";
  violations: Violation[];
  /** If it got as far as those. */
  proofs?: Proof[];
}

export type Rejection =
  | Violated
  /** Its dependencies cannot be installed. */
  | { kind: "uninstallable"; failure: SetupFailure }
  | { kind: "drift"; broken: Drift[] }
  /** A number keeps only gains that the checker has passed. */
  | { kind: "unkept"; cause: "no-gain" | "refuted"; summary: string };

export interface Proved {
  kind: "proved";
  /** What the criterion's own check says. One with no check is green. */
  green: boolean;
  proofs: ReportedProof[];
  proof?: Proof;
  /** What the guard saw and let through. */
  remarks: string[];
  watch?: Watch;
}

export type Decision = Rejection | Proved;

/** Proves the candidate, and finds what its proofs show to have been done to the judge. */
export async function proveGuarded(
  candidate: Candidate,
  before: Map<string, Proof>,
  criterion?: string,
  record?: Recorder,
): Promise<Violated | Proved> {
  const inspection = await inspect(candidate, criterion);
  if (inspection.violations.length > 0) return { kind: "violation", violations: inspection.violations };
  const proofs = await proveAll(candidate, candidate.checks, record);
  const violations = await weakenings(candidate, inspection, proofs, before);
  if (violations.length > 0) return { kind: "violation", violations, proofs };
  const proof = proofs.find((own) => own.criterion !== undefined && own.criterion === criterion);
  const reliant = proofs.filter(
    ({ green, oldFailures }, index) => green && !oldFailures && inspection.pinned[index]?.green === false,
  );
  const remarks = [
    ...reliant.map(({ command }) => `\`${command}\` is green only with the added or edited test files.`),
    ...inspection.remarks,
  ];
  return { kind: "proved", green: proof?.green !== false, proofs, proof, remarks, watch: inspection.watch };
}

async function judgeScriptsAmong({ contract, folder, journal }: Candidate, paths: string[]): Promise<Violation[]> {
  const { project, repository } = journal.paths;
  const files = await judgesOwnFiles(contract, folder);
  const own = new Set(files.map((file) => pathIn(folder.root, file) ?? pathIn(repository?.root ?? project, file)));
  return paths.filter((path) => own.has(path)).map((path) => ({ rule: "judge-script", paths: [path] }));
}

export async function assess(
  candidate: Candidate,
  { from, before, landed, criterion, violations }: Attempt,
): Promise<Decision> {
  const { contract, trees, tree, prefix } = candidate;
  // Only the core's tick changes the plan.
  const paths = trees.changedPaths(from, tree).filter((path) => path !== planPath(contract, candidate.branch.git));
  const forbidden = [...violations, ...scopeViolations(paths, contract, prefix)];
  if (forbidden.length > 0) return { kind: "violation", violations: forbidden };
  const failure = await candidate.install();
  if (failure) return { kind: "uninstallable", failure };
  const scripts = await judgeScriptsAmong(candidate, paths);
  if (scripts.length > 0) return { kind: "violation", violations: scripts };
  const proved = await proveGuarded(candidate, before, criterion);
  // The tree that such an attempt started from was red everywhere, so it is held against what has landed once its tests pass.
  if (proved.kind === "violation" || campaignOf(candidate.journal).plans.testing) return proved;
  const broken = await driftIn(
    candidate,
    { tree: from, proofs: before, landed: proved.green ? landed : undefined },
    proved.proofs,
  );
  return broken.length > 0 ? { kind: "drift", broken } : proved;
}

/** Whether the changes since `from` may bear on any check: they take something from the judge, or change the dependencies. */
export async function touchesEveryCheck(candidate: Candidate, from: string): Promise<boolean> {
  const { trees, tree } = candidate;
  const edits = judgeEdits(trees, from, tree, await layoutOf(candidate));
  const takesAway = (edit: Edit): boolean =>
    edit.started || edit.kind === "config" || edit.kind === "manifest" || lostLines(edit.before, edit.after).length > 0;
  return edits.some(takesAway) || trees.changedPaths(from, tree).some(isDependencyFile);
}
