import { unenforceableCap } from "../agents/resolve.ts";
import { brokenGates, criterionStates } from "../ledger/criterion-state.ts";
import type { Ending } from "../ledger/events.ts";
import { verify } from "../review/verify.ts";
import { stopRequest } from "../workspace/stop-request.ts";
import { campaignOf, type Run } from "./context.ts";
import { crewFor, integrate, requireReview, runCrew } from "./crew.ts";
import { iterate } from "./iteration.ts";
import { deliver, owesDelivery } from "./landing/deliver.ts";
import { land } from "./landing/land.ts";
import { editedSubmodules } from "./making/nested.ts";
import { shelveRefuted } from "./making/shelve.ts";
import { writeLessons } from "./memory/remember.ts";
import { pick } from "./pick.ts";
import { noticeSteeringFile } from "./steering.ts";
import { type StopInput, stopReason } from "./stop.ts";
import { tickBoxes } from "./tick.ts";

export function stopInputOf(run: Run): StopInput {
  const campaign = campaignOf(run);
  return {
    ...campaign,
    budget: run.contract.budget,
    criteria: criterionStates(run.ledger.state),
    brokenGates: brokenGates(campaign),
    landed: campaign.tree === run.workspace.headTree(),
    stopRequest: stopRequest(run.paths),
  };
}

/** Lands, records and verifies, until the stop logic names a reason or a criterion needs a maker. */
export async function untilAMakerIsNeeded(
  run: Run,
  ifRed: boolean,
): Promise<Ending | { criterion: string; input: StopInput }> {
  for (let first = true; ; first = false) {
    run.signal.throwIfAborted();
    run.ledger.sync();
    noticeSteeringFile(run, false);
    await land(run);
    await tickBoxes(run);
    await writeLessons(run);
    const input = { ...stopInputOf(run), ifRed: ifRed && first && !owesDelivery(run) };
    const ending = stopReason(input) ?? unenforceableCap(run);
    if (ending?.reason === "goal-met") return editedSubmodules(run) ?? (await deliver(run)) ?? ending;
    if (ending) return ending;
    const step = pick(input.criteria);
    if (step?.action === "verify") await verify(run, step.criteria);
    else if (step && !shelveRefuted(run, step.criterion)) return { criterion: step.criterion, input };
  }
}

/** The loop itself. */
export async function advance(run: Run, ifRed: boolean, parallel = 1): Promise<Ending> {
  await integrate(run);
  for (let first = true; ; first = false) {
    const next = await untilAMakerIsNeeded(run, ifRed && first);
    if ("reason" in next) return next;
    requireReview(run, parallel);
    const crew = crewFor(next.input, parallel);
    await (crew.length > 1 ? runCrew(run, crew) : iterate(run, next.criterion));
  }
}
