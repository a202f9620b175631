import type { Payloads } from "../ledger/events.ts";
import type { OpenIteration } from "../ledger/state.ts";
import type { Appeal } from "./assess/appeal.ts";
import { appealOf } from "./assess/appeal.ts";
import type { Decision } from "./assess/assess.ts";
import { assess, touchesEveryCheck } from "./assess/assess.ts";
import { sortSharedFiles } from "./assess/shared-files.ts";
import type { Run } from "./context.ts";
import { candidateOf, proverOf } from "./context.ts";
import { campaignOf, criterionStateOf } from "./journal.ts";
import { amendAttempt, violationsOf } from "./making/attempt.ts";
import { checksForAttempt } from "./proving/selection.ts";

/** Guards and proves the attempt, and once more if an experiment shows that other files are its work. */
export async function assessAttempt(
  run: Run,
  open: OpenIteration,
  attempt: Payloads["attempt"],
): Promise<Decision | Appeal> {
  const [campaign, { criterion, before, tree: from }] = [campaignOf(run.journal), open];
  const facts = {
    from,
    before,
    criterion,
    landed: campaign.unlandedWork?.before.proofs ?? before,
    violations: violationsOf(attempt),
  };
  const refuted = criterionStateOf(run.journal, criterion).verdict?.verdict === "fail";
  const some = candidateOf(run, checksForAttempt(run.contract, campaign, criterion, attempt.files));
  const checks = some.isPartial && (await touchesEveryCheck(candidateOf(run), from)) ? undefined : some.checks;

  let decision = await assess(candidateOf(run, checks), facts);
  const shared = { byproducts: run.journal.ledger.state.byproducts, left: attempt.left, refuted };
  const amendment = decision.kind === "proved" && (await sortSharedFiles(candidateOf(run, checks), decision, shared));
  if (amendment) {
    amendAttempt(proverOf(run), open, amendment);
    decision = await assess(candidateOf(run, checks), facts);
  }
  return (decision.kind === "violation" && (await appealOf(candidateOf(run), facts, decision))) || decision;
}
