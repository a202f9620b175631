// `proofloop plan`: a run that ends before any maker starts.

import type { Contract } from "../contract/schema.ts";
import { criterionStates, parkedAmong } from "../ledger/criterion-state.ts";
import type { Ending } from "../ledger/events.ts";
import { leavingWorkInPlace } from "./advance.ts";
import { enterCampaign } from "./campaign.ts";
import { campaignOf } from "./journal.ts";
import { pick } from "./pick.ts";
import { planStep, returnPlan } from "./plan.ts";
import type { RunOptions } from "./run.ts";
import { noWork, takeIntake, withRun } from "./run.ts";
import { deadEnd } from "./stop.ts";

/** Plans the goal, or the item whose turn it is. With a `remark` it first sends the plan back. Undefined if a run can go on from here. */
export const runPlanner = (contract: Contract, options: RunOptions, remark?: string): Promise<Ending | undefined> =>
  withRun(contract, options, async (run, { resumes, reserve }) => {
    const { state } = run.journal.ledger;
    if (!(await takeIntake(run))) return noWork(run);
    return leavingWorkInPlace(run, async () => {
      await reserve();
      await enterCampaign(run, { fresh: options.fresh ?? false, resumes });
      if (remark) returnPlan(run, remark);
      const step = pick(criterionStates(state));
      const id = step?.action === "iterate" ? step.criterion : undefined;
      while (id && (await planStep(run, id))) run.journal.signal.throwIfAborted();
      const isStuck = parkedAmong(criterionStates(state)).some(({ criterion }) => !step || criterion === id);
      return isStuck && !campaignOf(run.journal).met ? deadEnd(criterionStates(state)) : undefined;
    });
  });
