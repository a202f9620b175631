// What each check was at the pinned tree.
import { join } from "node:path";
import type { CheckResult } from "../../guard/compare.ts";
import type { TestReport } from "../../ledger/test-report.ts";
import { type CommandSpec, formatCommand } from "../../system/command.ts";
import { readTextIfPresent, writeWhole } from "../../system/files.ts";
import { digest } from "../../system/hash.ts";
import { campaignOf, type Run } from "../context.ts";
import { inRepository, resolveCheck } from "../guarding/judge-layout.ts";
import { inTree, tryOut } from "./experiment.ts";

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
export interface Measured extends CheckResult {
  from: string;
  to: string;
}

// The names of a large suite would not fit a ledger line, so the ledger has their hash and the vault has them.
const fileOf = ({ paths }: Run, record: string): string => join(paths.vault, "baselines", `${record}.json`);

function stored(run: Run, command: CommandSpec): Baseline | undefined {
  const record = campaignOf(run).pin.records.get(digest(command));
  const text = record && readTextIfPresent(fileOf(run, record), 1e9);
  const baseline: Baseline | undefined = text ? JSON.parse(text) : undefined;
  return baseline && digest(baseline) === record ? baseline : undefined;
}

export async function storeBaseline(
  run: Run,
  command: CommandSpec,
  { green, report, from, to }: Measured,
): Promise<Baseline> {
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

/** Runs a check through `start`, and notes what it did to the files. After a green `last` one, the guard wants the ignored files. */
export async function measure<Result extends CheckResult>(
  run: Run,
  start: () => Promise<Result>,
  last = false,
): Promise<[Result, Measured]> {
  const { disk } = run.workspace;
  const from = disk.latest();
  const result = await start();
  const to = await (last && result.green ? disk.quickSnapshotAndIgnored() : disk.quickSnapshot());
  return [result, { green: result.green, report: result.report, from, to }];
}

/** A check's baseline, which is measured if it is not known. */
export const baselineOf = async (run: Run, command: CommandSpec): Promise<Baseline> =>
  stored(run, command) ??
  inTree(run, campaignOf(run).pin.tree, async () =>
    storeBaseline(run, command, (await measure(run, () => tryOut(run, command, "baseline")))[1]),
  );

/** The same, or undefined where the proof that comes next will itself be the baseline. */
export async function baselineForProof(run: Run, command: CommandSpec): Promise<Baseline | undefined> {
  const { pin, tree } = campaignOf(run);
  return pin.tree === tree ? stored(run, command) : baselineOf(run, command);
}
