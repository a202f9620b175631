// What each check was at the pinned tree.

import { join } from "node:path";
import { resolveCheck } from "../../guard/resolve-check.ts";
import type { TestReport } from "../../ledger/test-report.ts";
import type { Measured } from "../../prove/in-folder.ts";
import { pathIn } from "../../prove/in-folder.ts";
import type { CommandSpec } from "../../system/command.ts";
import { formatCommand } from "../../system/command.ts";
import { readTextIfPresent, writeWhole } from "../../system/files.ts";
import { digest } from "../../system/hash.ts";
import type { Candidate } from "./candidate.ts";

export interface Baseline {
  report?: TestReport;
  /** The files that define the check. */
  scripts: string[];
  /** The files that the check itself rewrites. */
  rewrites: string[];
  /** It shows its runner's summary only when it fails. */
  quiet?: boolean;
}

// The names of a large suite would not fit a ledger line, so the ledger has their hash and the vault has them.
const fileOf = ({ journal }: Candidate, record: string): string =>
  join(journal.paths.vault, "baselines", `${record}.json`);

export function storedBaseline(candidate: Candidate, command: CommandSpec): Baseline | undefined {
  const record = candidate.pin.records.get(digest(command));
  const text = record && readTextIfPresent(fileOf(candidate, record), 1e9);
  const baseline: Baseline | undefined = text ? JSON.parse(text) : undefined;
  return baseline && digest(baseline) === record ? baseline : undefined;
}

/** Takes a run that the proof folder has just made on the pinned tree. */
export async function storeBaseline(
  candidate: Candidate,
  command: CommandSpec,
  { green, report, from, to }: Measured,
): Promise<Baseline> {
  const { folder, trees, journal, pin } = candidate;
  const resolved = await resolveCheck(folder, command);
  const scripts = resolved.scripts.flatMap((file) => pathIn(folder.root, file) ?? []);
  const rewrites = trees.changes(from, to).flatMap(({ path, status }) => (status === "added" ? [] : path));
  const baseline = { report, scripts, rewrites, quiet: (!green && resolved.quiet) || undefined };
  const record = digest(baseline);
  writeWhole(fileOf(candidate, record), JSON.stringify(baseline));
  journal.ledger.record({
    type: "baseline",
    command: formatCommand(command),
    definition: digest(command),
    tree: pin.tree,
    record,
  });
  return baseline;
}

/** A check's baseline, which is measured if it is not known. */
export const baselineOf = async (candidate: Candidate, command: CommandSpec): Promise<Baseline> =>
  storedBaseline(candidate, command) ??
  storeBaseline(candidate, command, await candidate.experiment(candidate.pin.tree, command, "baseline"));
