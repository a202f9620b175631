// What an attempt has broken. A failure counts only if a second run shows it too.
import { leafOf } from "../../guard/compare.ts";
import { regressionIn } from "../../guard/regressions.ts";
import type { Proof } from "../../ledger/events.ts";
import type { TestReport } from "../../ledger/test-report.ts";
import type { Check, ReportedProof } from "../../prove/checks.ts";
import { Halt } from "../halt.ts";
import type { Candidate } from "./candidate.ts";
import type { Recorder } from "./proofs.ts";
import { proveOne } from "./proofs.ts";
import { readRecord } from "./records.ts";

export interface Before {
  /** The tree that the attempt started from, and the latest proof of each check then. */
  tree: string;
  proofs: Map<string, Proof>;
  /** Given when the work is about to land: the proofs of what has landed, whose red checks may not get worse. */
  landed?: Map<string, Proof>;
}

/** A red proof of a check that was green, or with `regression` of one that was red and has become worse. */
export interface Drift extends Proof {
  regression?: string;
}

function regressionOf(candidate: Candidate, earlier: Proof | undefined, now: ReportedProof): string | undefined {
  const { journal, branch, tree } = candidate;
  const before =
    earlier?.green === false && !now.green ? readRecord<TestReport>(journal.paths, earlier.record) : undefined;
  if (!before || !earlier?.tree) return undefined;
  const names =
    (where = tree) =>
    (name: string): boolean =>
      branch.git.ask(["grep", "-qIF", "-e", leafOf(name), where]) !== undefined;
  // The goal may be to remove tests, by the contract's leave or a referee's.
  const counted =
    candidate.unpinnedChanges().length > 0 || candidate.pin.tree === tree ? { ...before, passed: 0 } : before;
  return regressionIn(counted, now.report, (name) => names()(name) && !names(earlier.tree)(name));
}

/** `proofs` has one for each of the candidate's checks. The folder is still as they left it, since one may build what the next needs. */
export async function driftIn(
  candidate: Candidate,
  before: Before,
  proofs: ReportedProof[],
  record?: Recorder,
): Promise<Drift[]> {
  const found: [Check, Drift][] = [];
  for (const [index, check] of candidate.checks.entries()) {
    const [first, wasGreen, landed] = [
      proofs[index],
      before.proofs.get(check.definition)?.green,
      before.landed?.get(check.definition),
    ];
    if (!first || first.green || !(wasGreen || regressionOf(candidate, landed, first))) continue;
    const second = await proveOne(candidate, check, record);
    const regression = wasGreen ? undefined : regressionOf(candidate, landed, second);
    if (!second.green && (wasGreen || regression)) found.push([check, { ...second, regression }]);
  }
  const drift: Drift[] = [];
  for (const [{ command, definition }, broken] of found) {
    // A check that has not run for a few attempts may have been broken by an earlier one.
    const isCertain = broken.regression || before.proofs.get(definition)?.tree === before.tree;
    if (isCertain || (await candidate.experiment(before.tree, command, "before")).green) drift.push(broken);
  }
  const missing = proofs.find(({ problem }) => problem === "missing");
  if (missing && drift.length === 0)
    throw new Halt("needs-human", `The check \`${missing.command}\` has gone missing:\n${missing.excerpt}`);
  return drift;
}
