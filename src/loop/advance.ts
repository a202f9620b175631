// The loop itself.

import { brokenGates, criterionStates, proofOf } from "../ledger/criterion-state.ts";
import type { Ending } from "../ledger/events.ts";
import { ownerOfWork } from "../ledger/state.ts";
import { stopRequest } from "../workspace/stop-request.ts";
import { askChecker } from "./checking.ts";
import type { Run } from "./context.ts";
import { checkerOf, landerOf } from "./context.ts";
import { crewFor, integrate, requireReview, runCrew } from "./crew.ts";
import { iterate } from "./iteration.ts";
import { campaignOf } from "./journal.ts";
import { deliver, owesDelivery } from "./landing/deliver.ts";
import { land } from "./landing/land.ts";
import { mergePlan } from "./landing/merge-plan.ts";
import { tickBoxes } from "./landing/tick.ts";
import { writeLessons } from "./memory/remember.ts";
import { followOperator } from "./operator.ts";
import { pick, staleOn } from "./pick.ts";
import { planStep } from "./plan.ts";
import { followPlannedTests } from "./planned-tests.ts";
import { proveIfUnproven } from "./prove-tree.ts";
import type { StopInput } from "./stop.ts";
import { stopReason } from "./stop.ts";
import { bringTests, escalateStalled, shelveOthers } from "./turn.ts";

export function stopInputOf({ contract, journal, folders }: Run): StopInput {
  const campaign = campaignOf(journal);
  return {
    ...campaign,
    budget: contract.budget,
    criteria: criterionStates(journal.ledger.state),
    brokenGates: brokenGates(campaign),
    landed: campaign.tree === folders.branch.headTree(),
    owner: ownerOfWork(campaign) ?? campaign.plans.testing,
    gatesAreGreen:
      campaign.terms.gates.length > 0 &&
      campaign.terms.gates.every(({ definition }) => proofOf(campaign, definition)?.green),
    stopRequest: stopRequest(journal.paths),
  };
}

/** Before a run ends short of its goal, what has landed is judged as it now is. Says whether that took a step. */
async function renewVerdicts(run: Run, { reason }: Ending, { criteria, brokenGates }: StopInput): Promise<boolean> {
  const stale = staleOn(criteria, run.folders.branch.headTree());
  const mayCall = reason !== "stopped" && reason !== "nothing-to-do" && !run.caller.limit() && !run.caller.blindSpot();
  if (stale.length === 0 || brokenGates.length > 0 || !mayCall) return false;
  if (!(await shelveOthers(run, stale))) await askChecker(checkerOf(run), stale);
  return true;
}

/** Lands, records and verifies, until the stop logic names a reason or a criterion needs a maker. */
export async function untilAMakerIsNeeded(
  run: Run,
  ifRed: boolean,
  parallel = 1,
): Promise<Ending | { criterion: string; input: StopInput }> {
  const { journal, caller } = run;
  for (let first = true; ; first = false) {
    journal.signal.throwIfAborted();
    const [{ tree }, all] = [campaignOf(journal), run.contract.criteria.map(({ id }) => id)];
    await followOperator(run);
    if (run.contract.criteria.length === 0 && run.contract.leftOut?.length)
      return { reason: "nothing-to-do", detail: "No item is left for the loop." };
    await proveIfUnproven(run, campaignOf(journal).tree === tree ? [] : all);
    if (!run.trial) await land(landerOf(run));
    await mergePlan(landerOf(run));
    await tickBoxes(landerOf(run));
    await writeLessons(landerOf(run));

    if ((await followPlannedTests(run)) || (await escalateStalled(run))) continue;
    const input = { ...stopInputOf(run), ifRed: ifRed && first && !owesDelivery(run) };
    const ending = stopReason(input) ?? caller.blindSpot() ?? run.escalation?.blindSpot();
    if (ending && ending.reason !== "stopped" && (await proveIfUnproven(run, all))) continue;
    if (ending?.reason === "goal-met") return (await deliver(landerOf(run))) ?? ending;
    if (ending && !(await renewVerdicts(run, ending, input))) return ending;
    if (ending) continue;
    const step = pick(input.criteria, input.owner);
    if (!step) continue;
    const next = step.action === "verify" ? step.criteria : [step.criterion];
    if ((await shelveOthers(run, next)) || (await proveIfUnproven(run, next))) continue;
    if (step.action === "verify") await askChecker(checkerOf(run), step.criteria);
    else if (await planStep(run, step.criterion)) continue;
    else if (crewFor(input, parallel).length > 1 || !(await bringTests(run, step.criterion)))
      return { criterion: step.criterion, input };
  }
}

export async function advance(run: Run, ifRed: boolean, parallel = 1): Promise<Ending> {
  await integrate(run);
  for (let first = true; ; first = false) {
    const next = await untilAMakerIsNeeded(run, ifRed && first, parallel);
    if ("reason" in next) return next;
    requireReview(run.contract, run.folders.branch, parallel);
    const crew = crewFor(next.input, parallel);
    if (crew.length > 1 && (await proveIfUnproven(run, crew))) continue;
    await (crew.length > 1 ? runCrew(run, crew) : iterate(run, next.criterion));
  }
}

/** Does `work`, and then has a workspace that a person looks at hold the campaign's tree, however the work ended. */
export async function leavingWorkInPlace<Result>(
  { journal, folders }: Run,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } finally {
    const { campaign } = journal.ledger.state;
    // The files of an open turn are the maker's, and no tree holds them yet.
    if (campaign && (!campaign.open || campaign.open.attempt)) await folders.workspace.follow(campaign.tree);
  }
}
