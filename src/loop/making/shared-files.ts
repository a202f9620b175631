// Files that both a check and the maker write. Only an experiment tells whose they are.
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { isCheckGenerated, isRecord, recordsRun } from "../../guard/check-generated-changes.ts";
import { listOf } from "../../guard/compare.ts";
import { isCode } from "../../guard/judge-files.ts";
import { proofOf } from "../../ledger/criterion-state.ts";
import type { OpenIteration } from "../../ledger/state.ts";
import type { CommandSpec } from "../../system/command.ts";
import { namedLike } from "../../workspace/trees/output-names.ts";
import { campaignOf, criterionOf, criterionStateOf, type Run } from "../context.ts";
import { checksOf } from "../proving/checks.ts";
import { inTree, tryOut } from "../proving/experiment.ts";
import { amendAttempt } from "./attempt.ts";

const NEVER_A_FIX = /\.(?:log|pid|tmp)$|(?:^|\/)(?:\.?coverage|htmlcov|\.nyc_output|test-results|junit[^/]*)(?:\/|$)/;
/** A check may bring these up to date, and they then belong with the manifest's change. */
const LOCK_FILE = /(?:[.-]lock(?:\.\w+|b)?|go\.(?:sum|mod)|shrinkwrap\.json)$/;

/** Takes back in the files that were left out as the check's output, if they turn it green. */
async function claimOutput(run: Run, open: OpenIteration, check: CommandSpec): Promise<boolean> {
  const { trees, git } = run.workspace;
  const [{ tree }, left] = [campaignOf(run), open.attempt?.left];
  if (!left) return false;
  const { created, empty } = run.ledger.state.byproducts;
  const isOutput = namedLike(created);
  // A check may trust its own record of an earlier run, and a forged one would turn it green.
  const mayBeFix = (path: string): boolean => !NEVER_A_FIX.test(path) && (empty.has(path) || !isRecord(path));
  const paths = trees
    .changes(tree, left)
    .flatMap(({ path, status }) => (status === "added" && isOutput(path) && mayBeFix(path) ? path : []));
  if (paths.length === 0) return false;
  const statsOf = (path: string) => lstatSync(join(git.cwd, path), { throwIfNoEntry: false });
  const filled = await inTree(run, trees.mix(tree, left, paths), async () => {
    const times = new Map(paths.flatMap((path) => (statsOf(path)?.size ? [[path, statsOf(path)?.mtimeMs]] : [])));
    if (times.size === 0 || !(await tryOut(run, check, "with-output")).green) return [];
    // What the check only reads is the fix. What it writes again is its own, unless that is all there is.
    const read = [...times.keys()].filter((path) => statsOf(path)?.mtimeMs === times.get(path));
    return read.length > 0 ? read : [...times.keys()];
  });
  if (filled.length === 0) return false;
  run.ledger.record({ type: "byproducts", created: [], rewritten: [], filled });
  amendAttempt(run, open, trees.mix(tree, left, filled), `The check needs ${listOf(filled)} as the maker wrote it`);
  return true;
}

/** Those of `paths` whose changes the green checks make by themselves, and do not need. */
async function echoesAmong(run: Run, head: string, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const { disk, trees } = run.workspace;
  const campaign = campaignOf(run);
  let green = true;
  const checked = await inTree(run, trees.mix(campaign.tree, head, paths), async () => {
    for (const { command, definition } of checksOf(run))
      if (proofOf(campaign, definition)?.green) green = (await tryOut(run, command, "without-output")).green && green;
    return disk.snapshot();
  });
  const differing = new Set(trees.changedPaths(campaign.tree, checked));
  const texts = [head, campaign.tree, checked].map((tree) => trees.texts(tree, paths));
  const echoes = paths.filter((path) => {
    const [original, made, remade] = texts.map((text) => text.get(path));
    if (!differing.has(path)) return recordsRun(path, original, made);
    return !isCode(path) && original !== undefined && !!made && !!remade && isCheckGenerated(original, made, remade);
  });
  if (echoes.length < paths.length) return echoesAmong(run, head, echoes);
  return green ? echoes : [];
}

/** Leaves out the changes to tracked files that only come from the maker's having run a check. */
async function dropOutput(run: Run, open: OpenIteration): Promise<boolean> {
  const { workspace, ledger } = run;
  const { rewritten } = ledger.state.byproducts;
  // The checker may have asked for just these files.
  if (rewritten.size === 0 || criterionStateOf(run, open.criterion).verdict?.verdict === "fail") return false;
  const [{ tree }, head] = [campaignOf(run), workspace.headTree()];
  const paths = workspace.trees
    .changes(head, tree)
    .flatMap(({ path, status }) => (status !== "added" && rewritten.has(path) && !LOCK_FILE.test(path) ? path : []));
  const echoes = await echoesAmong(run, head, paths);
  if (echoes.length === 0) return false;
  amendAttempt(run, open, workspace.trees.mix(tree, head, echoes), `Only the checks changed ${listOf(echoes)}`);
  return true;
}

/** Corrects what counts as the proven attempt's work. If anything does, the attempt must be judged again. */
export async function sortSharedFiles(run: Run, open: OpenIteration): Promise<boolean> {
  const { check } = criterionOf(run, open.criterion);
  if (!check) return false;
  return criterionStateOf(run, open.criterion).proof?.green ? dropOutput(run, open) : claimOutput(run, open, check);
}
