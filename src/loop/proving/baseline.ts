// What each check was at the pinned tree.

import { resolveCheck } from "../../guard/resolve-check.ts";
import type { TestReport } from "../../ledger/test-report.ts";
import type { Measured } from "../../prove/in-folder.ts";
import { pathIn } from "../../prove/in-folder.ts";
import type { CommandSpec } from "../../system/command.ts";
import { formatCommand } from "../../system/command.ts";
import { digest } from "../../system/hash.ts";
import type { Journal } from "../journal.ts";
import { campaignOf } from "../journal.ts";
import type { Candidate } from "./candidate.ts";
import { type StartedRunner, startedRunners } from "./declared.ts";
import { readRecord, writeRecord } from "./records.ts";

export interface Baseline {
  red?: boolean;
  /** The failures that are no test's, such as a file that does not load. */
  broken?: number;
  report?: TestReport;
  /** The files that define the check. */
  scripts: string[];
  /** The files that the check itself rewrites. */
  rewrites: string[];
  /** It shows its runner's summary only when it fails. */
  quiet?: boolean;
  /** The plugins' runners that it starts. */
  runners?: StartedRunner[];
}

export const storedBaseline = (
  { journal, pin }: Pick<Candidate, "journal" | "pin">,
  command: CommandSpec,
): Baseline | undefined => readRecord(journal.paths, pin.records.get(digest(command)));

/** Takes a run that the proof folder has just made on the pinned tree. */
export async function storeBaseline(
  candidate: Candidate,
  command: CommandSpec,
  { green, report, broken, from, to }: Measured,
): Promise<Baseline> {
  const { folder, trees, journal, pin } = candidate;
  const resolved = await resolveCheck(folder, command);
  const scripts = resolved.scripts.flatMap((file) => pathIn(folder.root, file) ?? []);
  const rewrites = trees.changes(from, to).flatMap(({ path, status }) => (status === "added" ? [] : path));
  const runners = startedRunners(resolved.starts, folder.root);
  const baseline = {
    runners: runners.length > 0 ? runners : undefined,
    red: !green || undefined,
    broken: broken || undefined,
    report,
    scripts,
    rewrites,
    quiet: (!green && resolved.quiet) || undefined,
  };
  const record = writeRecord(journal.paths, baseline);
  // A pin that a referee has yet to allow is recorded only then.
  if (pin === campaignOf(journal).pin) recordBaseline(journal, command, record);
  else pin.records.set(digest(command), record);
  return baseline;
}

export function recordBaseline(journal: Journal, command: CommandSpec, record: string): void {
  const { tree } = campaignOf(journal).pin;
  journal.ledger.record({
    type: "baseline",
    command: formatCommand(command),
    definition: digest(command),
    tree,
    record,
  });
}

/** A check's baseline, which is measured if it is not known. */
export const baselineOf = async (candidate: Candidate, command: CommandSpec): Promise<Baseline> =>
  storedBaseline(candidate, command) ??
  storeBaseline(candidate, command, await candidate.experiment(candidate.pin.tree, command, "baseline"));
