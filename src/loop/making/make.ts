import { dirname } from "node:path";
import type { Call } from "../../agents/process.ts";
import { makerPrompt } from "../../agents/prompts/maker.ts";
import { readContext } from "../../agents/prompts/parts.ts";
import { callPatiently } from "../../agents/retry.ts";
import type { Contract, Criterion } from "../../contract/schema.ts";
import type { CriterionState } from "../../ledger/criterion-state.ts";
import type { Campaign, State } from "../../ledger/state.ts";
import { campaignOf, criterionOf, criterionStateOf, type Run } from "../context.ts";
import { recall } from "../memory/remember.ts";
import { readSteeringFile } from "../steering.ts";

/** The prompt for the next attempt at `criterion`, from what the ledger knows. */
export function promptToMake(
  contract: Contract,
  criterion: Criterion,
  criterionState: CriterionState,
  campaign: Campaign,
  state: State,
  directory: string,
): string {
  const { landRefused, tree } = campaign;
  return makerPrompt({
    contract,
    criterion,
    context: readContext(contract.context, directory),
    proof: criterionState.proof,
    verdict: criterionState.verdict,
    hookRefusal: landRefused?.tree === tree ? landRefused.summary : undefined,
    operator: state.operator,
    lessons: recall(
      state,
      contract,
      directory,
      `${contract.goal} ${criterion.claim} ${criterionState.proof?.excerpt ?? ""}`,
    ),
    steeringFile: readSteeringFile(dirname(contract.file)),
    deadEnds: criterionState.history.deadEnds,
    shelved: criterionState.history.shelved,
  });
}

export const promptFor = (run: Run, id: string): string =>
  promptToMake(
    run.contract,
    criterionOf(run, id),
    criterionStateOf(run, id),
    campaignOf(run),
    run.ledger.state,
    run.workspace.directory,
  );

export const make = (run: Run, id: string): Promise<Call> => callPatiently(run, "maker", id, promptFor(run, id));
