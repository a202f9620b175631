import { dirname } from "node:path";
import type { Contract, Criterion } from "../../contract/schema.ts";
import type { Standing } from "../../ledger/standing.ts";
import type { Campaign, State } from "../../ledger/state.ts";
import { callPatiently } from "../agents/patience.ts";
import type { Call } from "../agents/process.ts";
import { campaignOf, criterionOf, type Run, standingOf } from "../context.ts";
import { recall } from "../memory/remember.ts";
import { makerPrompt } from "../prompts/maker.ts";
import { readContext } from "../prompts/parts.ts";
import { readSteeringFile } from "../steering.ts";

/** The prompt for the next attempt at `criterion`, from what the ledger knows. */
export function promptToMake(
  contract: Contract,
  criterion: Criterion,
  standing: Standing,
  campaign: Campaign,
  state: State,
  directory: string,
): string {
  const { landRefused, tree } = campaign;
  return makerPrompt({
    contract,
    criterion,
    context: readContext(contract.context, directory),
    proof: standing.proof,
    verdict: standing.verdict,
    hookRefusal: landRefused?.tree === tree ? landRefused.summary : undefined,
    operator: state.operator,
    lessons: recall(state, contract, directory, `${contract.goal} ${criterion.claim} ${standing.proof?.excerpt ?? ""}`),
    steeringFile: readSteeringFile(dirname(contract.file)),
    deadEnds: standing.history.deadEnds,
    shelved: standing.history.shelved,
  });
}

export const promptFor = (run: Run, id: string): string =>
  promptToMake(
    run.contract,
    criterionOf(run, id),
    standingOf(run, id),
    campaignOf(run),
    run.ledger.state,
    run.workspace.directory,
  );

export const make = (run: Run, id: string): Promise<Call> => callPatiently(run, "maker", id, promptFor(run, id));
