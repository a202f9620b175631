// What each check was at the pinned tree.

import { resolveCheck } from "../../guard/resolve-check.ts";
import type { TestReport } from "../../ledger/test-report.ts";
import type { Measured } from "../../prove/in-folder.ts";
import { pathIn } from "../../prove/in-folder.ts";
import type { CommandSpec } from "../../system/command.ts";
import { formatCommand } from "../../system/command.ts";
import { digest } from "../../system/hash.ts";
import type { Candidate } from "./candidate.ts";
import { readRecord, writeRecord } from "./records.ts";

export interface Baseline {
  report?: TestReport;
  /** The files that define the check. */
  scripts: string[];
  /** The files that the check itself rewrites. */
  rewrites: string[];
  /** It shows its runner's summary only when it fails. */
  quiet?: boolean;
}

export const storedBaseline = ({ journal, pin }: Candidate, command: CommandSpec): Baseline | undefined =>
  readRecord(journal.paths, pin.records.get(digest(command)));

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
  const record = writeRecord(journal.paths, baseline);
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
