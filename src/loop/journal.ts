import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Notice } from "../agents/activity.ts";
import { announce } from "../agents/activity.ts";
import type { CriterionState } from "../ledger/criterion-state.ts";
import { criterionStates } from "../ledger/criterion-state.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Campaign } from "../ledger/state.ts";
import type { Paths } from "../system/loop-paths.ts";
import { holdoutFolder } from "../workspace/sandbox/confinement.ts";

/** Where a step writes down what it does, and how it learns that the run must end. */
export interface Journal {
  paths: Paths;
  ledger: Ledger;
  /** Aborts, with a `Halt`, when the run must end now. */
  signal: AbortSignal;
}

export function campaignOf({ ledger }: Pick<Journal, "ledger">): Campaign {
  if (!ledger.state.campaign) throw new Error("The run has no campaign.");
  return ledger.state.campaign;
}

export function criterionStateOf({ ledger }: Pick<Journal, "ledger">, id: string): CriterionState {
  const found = criterionStates(ledger.state).find((criterion) => criterion.id === id);
  if (!found) throw new Error(`The campaign has no criterion "${id}".`);
  return found;
}

/** A new log's path in the loop's home, numbered like the event that comes next. */
export function logName({ ledger, paths }: Journal, subject: string): string {
  const stem = `logs/${String(ledger.state.events + 1).padStart(5, "0")}-${subject}`;
  for (let count = 1; ; count++) {
    const name = `${stem}${count > 1 ? `-${count}` : ""}.log`;
    if (!existsSync(join(paths.home, name))) return name;
  }
}

/** Tells those who watch what the core is doing, until the result is disposed of. */
export const doing = ({ paths, ledger }: Journal, text?: string): Notice => announce(paths, ledger.redact, text);

/** The same for a call or a check that sees hidden tests. It lies outside the project, and its path is absolute. */
export const privateLog = (journal: Journal, subject: string): string =>
  join(holdoutFolder(journal.paths), "hidden", logName(journal, subject));
