import { dirname } from "node:path";
import type { Contract, Criterion } from "../contract/schema.ts";
import type { Operator } from "../ledger/operator.ts";
import type { Standing } from "../ledger/standing.ts";
import type { Campaign } from "../ledger/state.ts";
import type { Call } from "./agent-call.ts";
import { campaignOf, criterionOf, type Run, standingOf } from "./context.ts";
import { callPatiently } from "./patience.ts";
import { makerPrompt } from "./prompts/maker.ts";
import { readContext } from "./prompts/parts.ts";
import { readSteeringFile } from "./steering.ts";

/** The prompt for the next attempt at `criterion`, from what the ledger knows. */
export function promptToMake(
  contract: Contract,
  criterion: Criterion,
  standing: Standing,
  campaign: Campaign,
  operator: Operator,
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
    operator,
    steeringFile: readSteeringFile(dirname(contract.file)),
    deadEnds: standing.history.deadEnds,
  });
}

export function make(run: Run, id: string): Promise<Call> {
  const prompt = promptToMake(
    run.contract,
    criterionOf(run, id),
    standingOf(run, id),
    campaignOf(run),
    run.ledger.state.operator,
    run.workspace.directory,
  );
  return callPatiently(run, "maker", id, prompt);
}
