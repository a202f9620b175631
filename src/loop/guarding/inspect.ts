import { type CheckResult, leafOf, namesOf } from "../../guard/compare.ts";
import { type Edit, judgeEdits, type Layout } from "../../guard/edits.ts";
import { droppedScripts, droppedTests, remarksOn } from "../../guard/findings.ts";
import { scopeViolations } from "../../guard/scope.ts";
import type { Proof, Watch } from "../../ledger/events.ts";
import type { OpenIteration } from "../../ledger/state.ts";
import { campaignOf, Halt, type Run } from "../context.ts";
import { baselineOf } from "../proving/baseline.ts";
import { checksOf, proveAll, type ReportedProof } from "../proving/checks.ts";
import { experiment } from "../proving/experiment.ts";
import { isUnpinned } from "../proving/weakening.ts";
import { inRepository, judgesOwnFiles } from "./judge-layout.ts";
import { followMoves } from "./moved-modules.ts";
import { redefinitions, unfairAdvantage, withPinned } from "./pinned-judge.ts";
import { readSource } from "./source.ts";
import { watchItFail } from "./watch.ts";

const REMARKS_RECORDED = 20;

/** What the guard learns of a tree before it is proven. */
export interface Inspection {
  violations: string[];
  /** The changes to judge files outside `unpin`. */
  edits: Edit[];
  /** How each check did with the pinned judge files, in the order of the checks. */
  pinned: CheckResult[];
  remarks: string[];
  watch?: Watch;
}

/** What the attempt did that a maker may never do. */
export async function violationsOf(run: Run, open: OpenIteration): Promise<string[]> {
  const { workspace, contract, paths } = run;
  const filePaths = workspace.trees.changedPaths(open.tree, campaignOf(run).tree);
  const judges = new Set((await judgesOwnFiles(run)).map((file) => inRepository(workspace, file)));
  return [
    ...(open.attempt?.tampering ?? []),
    ...scopeViolations(filePaths, contract, paths.prefix),
    ...filePaths
      .filter((path) => judges.has(path))
      .map((path) => `${path} was changed, and it is the script of a checker, a holdout check or land.confirm.`),
  ];
}

async function layoutOf(run: Run): Promise<Layout> {
  const scripts: string[] = [];
  for (const { command } of checksOf(run)) scripts.push(...(await baselineOf(run, command)).scripts);
  return { prefix: run.paths.prefix, scripts: new Set(scripts) };
}

/**
 * Compares the tree with the pinned one. Its experiments come before the proof, so that what the checks leave in ignored
 * folders is built from the real tree. `watched` is the criterion whose new tests are to be seen failing.
 */
export async function inspect(run: Run, watched?: string): Promise<Inspection> {
  const { pin, tree } = campaignOf(run);
  const [layout, checks, unpinned] = [await layoutOf(run), checksOf(run), isUnpinned(run)];
  const all = judgeEdits(run.workspace.trees, pin.tree, tree, layout);
  const { edits, remarks } = followMoves(
    run,
    all.filter(({ path }) => !unpinned(path)),
    layout,
  );
  const source = readSource(run, layout);
  const commands = checks.map(({ command }) => command);
  const inspection: Inspection = {
    violations: [...source.violations, ...(await redefinitions(run, commands, edits))],
    edits,
    pinned: [],
    remarks: [...remarks, ...remarksOn(all), ...source.remarks],
  };
  if (inspection.violations.length > 0) return inspection;
  const restored = withPinned(run, edits);
  if (restored !== tree)
    for (const command of commands) inspection.pinned.push(await experiment(run, restored, command, "pinned"));
  const picked = checks.find(({ criterion }) => criterion && criterion.id === watched);
  return { ...inspection, watch: picked && (await watchItFail(run, picked.command, all)) };
}

/** What the tree's proofs, one for each check, show to have been done to the judge. */
export async function weakenings(
  run: Run,
  { edits, pinned }: Inspection,
  proofs: ReportedProof[],
  earlier: Map<string, Proof>,
): Promise<string[]> {
  const running = new Set(proofs.flatMap(({ report }) => namesOf(report, "passed", "failed")).map(leafOf));
  // A check that was weakened before the attempt, as by a tool that has gone, is only red.
  const isNew = ({ problem, definition = "" }: Proof): boolean =>
    (problem === "weakened" || problem === "masked") && earlier.get(definition)?.problem !== problem;
  const shown = proofs.filter(isNew).map(({ excerpt = "" }) => excerpt);
  if (shown.length > 0) return shown;
  const dropped = droppedTests(edits, (name) => running.has(name));
  if (dropped.length > 0) return dropped;
  for (const [index, { command }] of checksOf(run).entries()) {
    const [before, proof] = [pinned[index], proofs[index]];
    const edited = proof && { report: proof.report, green: proof.green || proof.problem === "holdout" };
    const unfair = before && edited && (await unfairAdvantage(run, command, edits, before, edited));
    if (unfair) return [unfair];
  }
  return proofs.some(({ report }) => report) ? [] : droppedScripts(edits);
}

/** Passes on to the checker and the report what the guard saw and let through. */
export function recordRemarks(run: Run, { remarks: noticed, watch, pinned }: Inspection, proofs: Proof[] = []): void {
  const reliant = proofs.filter(({ green }, index) => green && pinned[index]?.green === false);
  const remarks = [
    ...reliant.map(({ command }) => `\`${command}\` is green only with the added or edited test files.`),
    ...noticed,
  ];
  const { tree, remarks: earlier } = campaignOf(run);
  if (remarks.length === 0 && !watch && earlier.length === 0) return;
  const more = remarks.length - REMARKS_RECORDED;
  const listed = [
    ...remarks.slice(0, REMARKS_RECORDED),
    ...(more > 0 ? [`${more} more like these are left out.`] : []),
  ];
  run.ledger.record({ type: "remarks", tree, remarks: listed, watch });
}

/** Pins what a person changed between the trees `from` and `to`. The maker's work so far stays under judgement. */
export function pinChanges(run: Run, from: string, to: string): void {
  const { workspace, ledger } = run;
  const filePaths = workspace.trees.changedPaths(from, to);
  const tree = workspace.trees.mix(campaignOf(run).pin.tree, to, filePaths);
  if (tree !== workspace.headTree()) workspace.keep(tree, "pinned");
  ledger.record({ type: "pinned", tree });
}

/** Proves the tree that a run finds. It may hold an attempt that was cut short before the guard saw it. */
export async function proveFound(run: Run): Promise<Proof[]> {
  const { pin, tree, met, proofs: earlier } = campaignOf(run);
  if (pin.tree === tree || met) return proveAll(run);
  const inspection = await inspect(run);
  const proofs = await proveAll(run);
  const found = [...inspection.violations, ...(await weakenings(run, inspection, proofs, earlier))];
  if (found.length === 0) return proofs;
  const next = "Commit the judge files as you want them, or take the tree as it is with `proofloop run --fresh`.";
  throw new Halt("needs-human", `The tree holds unfinished work that weakens the judge.\n${found.join("\n")}\n${next}`);
}
