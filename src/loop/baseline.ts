// What each check was at the pinned tree, and whether a later run of it still is.
import { join } from "node:path";
import { isFlagged } from "../contract/checks.ts";
import { leafOf, listOf, type Showing, shortfall } from "../guard/compare.ts";
import { judgeEdits, type Layout } from "../guard/edits.ts";
import { matcher } from "../guard/scope.ts";
import { differsOnlyInLayout, lostLines } from "../guard/test-text.ts";
import type { TestReport } from "../ledger/test-report.ts";
import { type CommandSpec, formatCommand } from "../system/command.ts";
import { readTextIfPresent, writeWhole } from "../system/files.ts";
import { digest } from "../system/hash.ts";
import { campaignOf, type Run } from "./context.ts";
import { inRepository, resolveCheck } from "./judge-layout.ts";
import { inTree, trial, tryOut } from "./trial.ts";

export interface Baseline {
  report?: TestReport;
  /** The files that define the check. */
  scripts: string[];
  /** The files that the check itself rewrites. */
  rewrites: string[];
  /** It shows its runner's summary only when it fails. */
  quiet?: boolean;
}

/** A run of a check, and the trees before and after it. */
export interface Observed extends Showing {
  from: string;
  to: string;
}

const OUTPUT = /(?:^|[/_.-])(?:out|output|logs?|reports?|results?|tmp|temp|cache|actual|coverage)[/_.-]/i;

// The names of a large suite would not fit a ledger line, so the ledger has their hash and the vault has them.
const fileOf = ({ places }: Run, record: string): string => join(places.vault, "baselines", `${record}.json`);

function stored(run: Run, command: CommandSpec): Baseline | undefined {
  const record = campaignOf(run).pin.records.get(digest(command));
  const text = record && readTextIfPresent(fileOf(run, record), 1e9);
  const baseline: Baseline | undefined = text ? JSON.parse(text) : undefined;
  return baseline && digest(baseline) === record ? baseline : undefined;
}

async function store(run: Run, command: CommandSpec, { green, report, from, to }: Observed): Promise<Baseline> {
  const { workspace, ledger } = run;
  const resolved = await resolveCheck(run, command);
  const scripts = resolved.scripts.flatMap((file) => inRepository(workspace, file) ?? []);
  const rewrites = workspace.trees
    .changes(from, to)
    .filter(({ status }) => status !== "added")
    .map(({ path }) => path);
  const baseline = { report, scripts, rewrites, quiet: (!green && resolved.quiet) || undefined };
  const record = digest(baseline);
  writeWhole(fileOf(run, record), JSON.stringify(baseline));
  ledger.record({
    type: "baseline",
    command: formatCommand(command),
    definition: digest(command),
    tree: campaignOf(run).pin.tree,
    record,
  });
  return baseline;
}

/** Runs a check through `start`, and notes what it did to the files. */
export async function observe<Result extends Showing>(
  run: Run,
  start: () => Promise<Result>,
): Promise<[Result, Observed]> {
  const from = run.workspace.trees.latest();
  const result = await start();
  return [result, { green: result.green, report: result.report, from, to: run.workspace.trees.latest() }];
}

/** A check's baseline, which is measured if it is not known. */
export const baselineOf = async (run: Run, command: CommandSpec): Promise<Baseline> =>
  stored(run, command) ??
  inTree(run, campaignOf(run).pin.tree, async () =>
    store(run, command, (await observe(run, () => tryOut(run, command, "baseline")))[1]),
  );

/** The same, or undefined where the proof that comes next will itself be the baseline. */
export async function baselineForProof(run: Run, command: CommandSpec): Promise<Baseline | undefined> {
  const { pin, tree } = campaignOf(run);
  return pin.tree === tree ? stored(run, command) : baselineOf(run, command);
}

export const isUnpinned = ({ contract, places }: Run): ((path: string) => boolean) =>
  matcher(contract.workspace.unpin, places.prefix);

/** The paths that differ from the pinned tree with the contract's leave. */
export function unpinnedChanges(run: Run): string[] {
  const { pin, tree } = campaignOf(run);
  return run.workspace.trees
    .changes(pin.tree, tree)
    .map(({ path }) => path)
    .filter(isUnpinned(run));
}

function rewrittenTests(run: Run, { scripts, rewrites }: Baseline, { from, to }: Observed): string | undefined {
  const { trees } = run.workspace;
  const layout: Layout = { prefix: run.places.prefix, scripts: new Set(scripts) };
  const unpinned = isUnpinned(run);
  const touched = trees
    .changes(from, to)
    .filter(({ path, status }) => status !== "added" && !rewrites.includes(path) && !unpinned(path));
  const edits = judgeEdits(
    trees,
    from,
    trees.mix(
      from,
      to,
      touched.map(({ path }) => path),
    ),
    layout,
  ).filter(({ path, kind, before, after }) =>
    kind === "fixture"
      ? !OUTPUT.test(path) && lostLines(before, after).length > 0
      : !differsOnlyInLayout(before, after),
  );
  const pinned = [
    ...trees
      .texts(
        campaignOf(run).pin.tree,
        edits.map(({ path }) => path),
      )
      .keys(),
  ];
  return pinned.length > 0 ? `Judge files were rewritten while the check ran: ${listOf(pinned)}.` : undefined;
}

async function lostTests(
  run: Run,
  command: CommandSpec,
  { report, quiet }: Baseline,
  now: Observed,
): Promise<string | undefined> {
  // The baseline may be older than `exitOnly`.
  if (!now.report && (quiet || isFlagged(run.contract, command, "exitOnly"))) return undefined;
  const { git, trees } = run.workspace;
  const { pin, tree } = campaignOf(run);
  const isWritten = (name: string): boolean => git.ask(["grep", "-qIF", "-e", leafOf(name), pin.tree]) !== undefined;
  const lost = report && shortfall(report, now.report, isWritten);
  const unpinned = lost ? unpinnedChanges(run) : [];
  if (unpinned.length === 0) return lost;
  // No runner says which file each test is in. The baseline with the unpinned files as they are now shows which remain.
  const rest = await trial(run, trees.mix(pin.tree, tree, unpinned), command, "unpinned");
  return rest.report && shortfall(rest.report, now.report, isWritten);
}

/** Why a run that exited 0 is not the check that the baseline knew. The first run on the pinned tree becomes the baseline. */
export async function weakening(
  run: Run,
  command: CommandSpec,
  baseline: Baseline | undefined,
  now: Observed,
  exitedWell: boolean,
): Promise<string | undefined> {
  if (!baseline) return store(run, command, now).then(() => undefined);
  return rewrittenTests(run, baseline, now) ?? (exitedWell ? lostTests(run, command, baseline, now) : undefined);
}
