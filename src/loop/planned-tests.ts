// What stands between a planned criterion's green check and its checker: hidden tests, the other checks and the grading.

import { criterionOf } from "../contract/schema.ts";
import { criterionStates } from "../ledger/criterion-state.ts";
import type { Payloads } from "../ledger/events.ts";
import type { ReportedProof } from "../prove/checks.ts";
import { formatCommand } from "../system/command.ts";
import { clip } from "../system/text.ts";
import type { Run } from "./context.ts";
import { candidateOf, checkerOf, landerOf } from "./context.ts";
import { campaignOf, criterionStateOf } from "./journal.ts";
import { rejectionText } from "./outcome.ts";
import { grade } from "./planning/grade.ts";
import { passHidden, ruleOnHidden } from "./planning/hidden.ts";
import { driftIn } from "./proving/drift.ts";
import { proveAll } from "./proving/proofs.ts";
import { checksForAttempt } from "./proving/selection.ts";

const HIDDEN_FAILED =
  "The tests that you can see pass, but a hidden test fails. It tries the same behaviour with other values, so solve the general problem.";

export type Failed = Pick<Payloads["tests-failed"], "cause" | "summary" | "log"> & { fingerprint?: string };

/** The other checks are held against what has landed, since the criterion's tests have kept them red since then. */
async function brokenCheck(run: Run, id: string, known: ReportedProof[]): Promise<Failed | undefined> {
  const campaign = campaignOf(run.journal);
  const { from = campaign.tree, before = campaign } = campaign.unlandedWork ?? {};
  const changed = run.folders.branch.trees.changedPaths(from, campaign.tree);
  const landed = { tree: from, proofs: new Map(before.proofs), landed: new Map(before.proofs) };
  const candidate = candidateOf(
    run,
    checksForAttempt(run.contract, { ...campaign, proofs: landed.proofs }, id, changed),
  );
  const reused = candidate.checks.flatMap(
    ({ definition }) => known.find((proof) => proof.definition === definition && proof.tree === campaign.tree) ?? [],
  );
  const proofs = reused.length === candidate.checks.length ? reused : await proveAll(candidate);
  const own = proofs.find(({ criterion }) => criterion === id);
  if (!own?.green)
    return {
      cause: "other-check",
      summary: `The check is red.\n${own?.excerpt}`,
      log: own?.log,
      fingerprint: own?.fingerprint,
    };
  // Its own check has judged that command test by test, and knows which tests the planner took out.
  const broken = (await driftIn(candidate, landed, proofs)).filter(
    ({ regression, command }) => !regression || command !== formatCommand(criterionOf(run.contract, id).check ?? ""),
  );
  const [first] = broken;
  if (!first) return undefined;
  const summary = clip(
    `The criterion's tests pass. ${rejectionText({ kind: "drift", broken })}\n${first.excerpt}`,
    4000,
  );
  return {
    cause: "other-check",
    summary,
    log: first.problem === "holdout" ? undefined : first.log,
    fingerprint: first.fingerprint,
  };
}

/** For a criterion whose check is green, with the `proofs` that have just been made. Returns what keeps it from the checker, if anything does. The work stays either way. */
export async function passPlannedTests(
  run: Run,
  id: string,
  proofs: ReportedProof[] = [],
): Promise<Failed | undefined> {
  const { journal, contract, folders } = run;
  const [campaign, criterion] = [campaignOf(journal), criterionOf(contract, id)];
  const progress = campaign.plans.parts.get(id);
  if (!progress) return undefined;
  if (!progress.passed) {
    const passed = await passHidden(landerOf(run), id);
    await folders.workspace.follow(campaign.tree);
    const failed = passed ? await brokenCheck(run, id, proofs) : { cause: "hidden" as const, summary: HIDDEN_FAILED };
    if (failed) {
      const { cause, summary, log } = failed;
      journal.ledger.record({ type: "tests-failed", criterion: id, tree: campaign.tree, cause, summary, log });
      return failed;
    }
  }
  const { proof } = criterionStateOf(journal, id);
  if (proof && progress.graded?.tree !== campaign.tree) await grade(candidateOf(run), criterion, proof);
  if (!progress.passed) journal.ledger.record({ type: "tests-passed", criterion: id });
  return undefined;
}

/**
 * Between iterations: the tests may pass without an attempt, as through earlier work or a person's. And before hidden tests
 * stall a criterion, the referee reads them. Says whether that took a step.
 */
export async function followPlannedTests(run: Run): Promise<boolean> {
  const { plans, tree } = campaignOf(run.journal);
  const testing = criterionStates(run.journal.ledger.state).find(({ id }) => id === plans.testing);
  const progress = testing && plans.parts.get(testing.id);
  if (!testing?.proof?.green || !progress || testing.status === "parked" || testing.history.unheard) return false;
  if (progress.failed?.tree !== tree) {
    await passPlannedTests(run, testing.id);
    return true;
  }
  if (testing.status !== "stalled" || progress.failed.cause !== "hidden" || progress.ruled || run.caller.limit())
    return false;
  await ruleOnHidden(landerOf(run), checkerOf(run), testing.id);
  return true;
}
