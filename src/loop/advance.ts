import type { Ending } from "../ledger/events.ts";
import { brokenGates, standingsOf } from "../ledger/standing.ts";
import { stopRequest } from "../workspace/stop-request.ts";
import { unenforceableCap } from "./agents/cast.ts";
import { campaignOf, type Run } from "./context.ts";
import { crewFor, integrate, requireReview, runCrew } from "./crew.ts";
import { tickBoxes } from "./intake/tick.ts";
import { iterate } from "./iteration.ts";
import { deliver, owesDelivery } from "./landing/deliver.ts";
import { land } from "./landing/land.ts";
import { editedSubmodules } from "./making/nested.ts";
import { shelveRefuted } from "./making/shelve.ts";
import { writeLessons } from "./memory/remember.ts";
import { pick } from "./pick.ts";
import { noticeSteeringFile } from "./steering.ts";
import { type Situation, stopReason } from "./stop.ts";
import { verify } from "./verifying/verify.ts";

export function situationOf(run: Run): Situation {
  const campaign = campaignOf(run);
  return {
    ...campaign,
    budget: run.contract.budget,
    standings: standingsOf(run.ledger.state),
    brokenGates: brokenGates(campaign),
    landed: campaign.tree === run.workspace.headTree(),
    stopRequest: stopRequest(run.places),
  };
}

/** Lands, records and verifies, until the stop logic names a reason or a criterion needs a maker. */
export async function untilAMakerIsNeeded(
  run: Run,
  ifRed: boolean,
): Promise<Ending | { criterion: string; situation: Situation }> {
  for (let first = true; ; first = false) {
    run.signal.throwIfAborted();
    run.ledger.sync();
    noticeSteeringFile(run, false);
    await land(run);
    await tickBoxes(run);
    await writeLessons(run);
    const situation = { ...situationOf(run), ifRed: ifRed && first && !owesDelivery(run) };
    const ending = stopReason(situation) ?? unenforceableCap(run);
    if (ending?.reason === "goal-met") return editedSubmodules(run) ?? (await deliver(run)) ?? ending;
    if (ending) return ending;
    const step = pick(situation.standings);
    if (step?.action === "verify") await verify(run, step.criteria);
    else if (step && !shelveRefuted(run, step.criterion)) return { criterion: step.criterion, situation };
  }
}

/** The loop itself. */
export async function advance(run: Run, ifRed: boolean, parallel = 1): Promise<Ending> {
  await integrate(run);
  for (let first = true; ; first = false) {
    const next = await untilAMakerIsNeeded(run, ifRed && first);
    if ("reason" in next) return next;
    requireReview(run, parallel);
    const crew = crewFor(next.situation, parallel);
    await (crew.length > 1 ? runCrew(run, crew) : iterate(run, next.criterion));
  }
}
