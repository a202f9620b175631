// Proves a tree that no iteration has just judged: the baseline, or one that a person has changed.

import { basename } from "node:path";
import { leafOf, namesOf } from "../guard/compare.ts";
import { violationsText } from "../guard/violation-text.ts";
import { proofOf } from "../ledger/criterion-state.ts";
import type { Campaign } from "../ledger/state.ts";
import type { Check, ReportedProof } from "../prove/checks.ts";
import { Refusal } from "../system/errors.ts";
import { listOf } from "../system/text.ts";
import { proveGuarded } from "./assess/assess.ts";
import type { Run } from "./context.ts";
import { candidateOf } from "./context.ts";
import { Halt } from "./halt.ts";
import { campaignOf } from "./journal.ts";
import { maskedCheck } from "./masks.ts";
import { proveNumbers, unmeasured } from "./measuring/prove.ts";
import { missingCheck } from "./preflight.ts";
import type { Candidate } from "./proving/candidate.ts";
import { observeAll } from "./proving/observe.ts";
import { proveAll } from "./proving/proofs.ts";
import { checksFor, dueChecks } from "./proving/selection.ts";

/** The tree may hold an attempt that was cut short before the guard saw it. */
async function proveFound(candidate: Candidate, { met, proofs: earlier }: Campaign): Promise<ReportedProof[]> {
  if (candidate.pin.tree === candidate.tree || met) return proveAll(candidate);
  const proved = await proveGuarded(candidate, new Map(earlier));
  if (proved.kind !== "violation") return proved.proofs;
  const next = "Commit the judge files as you want them, or start again with `proofloop run --fresh`.";
  throw new Halt(
    "needs-human",
    `The tree holds unfinished work that weakens the judge.\n${violationsText(proved.violations)}\n${next}`,
  );
}

/** A test that is not reported may still be there: in a file that does not load yet, or behind a terse runner. */
function requireNamedTests({ checks, branch, tree, prefix, contract }: Candidate, proofs: ReportedProof[]): void {
  for (const [index, { criterion }] of checks.entries()) {
    const { report, broken } = proofs[index] ?? {};
    const reported = namesOf(report, "passed", "failed", "skipped");
    const namesAll = !!report && !broken && namesOf(report, "passed").length >= report.passed;
    const elsewhere = ["--", `:(exclude,literal)${prefix}${basename(contract.file)}`];
    const isWritten = (name: string): boolean =>
      branch.git.ask(["grep", "-qIF", "-e", leafOf(name), tree, ...elsewhere]) !== undefined;
    // A plan's names have been checked.
    const unknown = (criterion?.planned ? [] : criterion?.mustPass)?.find(
      (name) => !reported.some((test) => test.includes(name)) && (namesAll || !isWritten(name)),
    );
    if (unknown === undefined) continue;
    throw new Refusal(
      `\`mustPass\` of "${criterion?.id}" names ${JSON.stringify(unknown)}, and the check has no such test.`,
      reported.length > 0
        ? `Give a part of a test's name, such as ${listOf([...namesOf(report, "failed"), ...reported].slice(0, 3))}.`
        : "Use a runner whose output names its tests.",
    );
  }
}

/** Refuses checks that can prove nothing. */
export async function proveAfresh(run: Run, checks?: Check[]): Promise<void> {
  const [candidate, { redact }] = [candidateOf(run, checks), run.journal.ledger];
  await candidate.show();
  const proofs = await proveFound(candidate, campaignOf(run.journal));
  const masked = proofs.find(({ problem }) => problem === "masked");
  if (masked) throw maskedCheck(masked.command, redact(masked.excerpt ?? ""));
  const missing = proofs.find(({ problem }) => problem === "missing");
  if (missing) throw missingCheck(missing.command, redact(missing.excerpt ?? ""));
  if (campaignOf(run.journal).iterations === 0) requireNamedTests(candidate, proofs);
  await observeAll(candidate);
  if (!checks) await proveNumbers(candidate);
}

/**
 * Proves the gates and the criteria `ids`, as far as they have not run on the campaign's tree. Says whether there were any.
 * While a planner's tests are yet to pass, only their criterion is proven.
 */
export async function proveIfUnproven(run: Run, ids: string[] = []): Promise<boolean> {
  const checked = await checkIfUnproven(run, ids);
  const numbers = unmeasured(candidateOf(run), ids);
  await proveNumbers(candidateOf(run), numbers);
  return checked || numbers.length > 0;
}

async function checkIfUnproven(run: Run, ids: string[]): Promise<boolean> {
  const campaign = campaignOf(run.journal);
  const { testing } = campaign.plans;
  const wanted = checksFor(run.contract, testing ? [testing] : ids, true);
  const unproven = dueChecks(wanted, campaign).filter(
    ({ criterion, definition }) => (!testing || criterion?.id === testing) && !proofOf(campaign, definition),
  );
  if (unproven.length === 0) return false;
  const gates = unproven.some(({ criterion }) => !criterion);
  await proveAfresh(
    run,
    checksFor(
      run.contract,
      unproven.flatMap(({ criterion }) => criterion?.id ?? []),
      gates,
    ),
  );
  return true;
}
