import { dirname } from "node:path";
import { makerPrompt } from "../../agents/prompts/maker.ts";
import { readContext } from "../../agents/prompts/parts.ts";
import type { Contract } from "../../contract/schema.ts";
import { criterionOf } from "../../contract/schema.ts";
import { criterionStates } from "../../ledger/criterion-state.ts";
import { partOf } from "../../ledger/planning.ts";
import type { State } from "../../ledger/state.ts";
import { ownerOfWork } from "../../ledger/state.ts";
import { isToldBySeries, seriesText } from "../../measure/words.ts";
import { Git } from "../../system/git.ts";
import { recentSubjects } from "../../workspace/commit.ts";
import { recall } from "../memory/remember.ts";
import { readSteeringFile } from "../steering.ts";

export interface MakersFolder {
  directory: string;
  /** Given if the files hold the criterion's shelved work: where that conflicts with what has landed. */
  conflicts?: string[];
  /** The path from there to the whole output of the check that failed. */
  log?: string;
}

/** The prompt for the next attempt at a criterion. */
export function promptToMake(
  contract: Contract,
  state: State,
  id: string,
  { directory, conflicts, log }: MakersFolder,
): string {
  const criterion = criterionOf(contract, id);
  const { proof, verdict, history } = criterionStates(state).find((known) => known.id === id) ?? {};
  const { landRefused, tree, plans } = state.campaign ?? {};
  const progress = plans?.parts.get(id);
  const project = dirname(contract.file);
  return makerPrompt({
    contract,
    criterion,
    context: readContext(contract.context, directory, project),
    proof,
    verdict,
    hookRefusal: landRefused?.tree === tree ? landRefused : undefined,
    subjects: recentSubjects(new Git(directory)),
    leftRunning: state.campaign?.leftRunning,
    operator: state.operator,
    lessons: recall(state, contract, directory, `${contract.goal} ${criterion.claim} ${proof?.excerpt ?? ""}`),
    steeringFile: readSteeringFile(project),
    series: history?.series && seriesText(history.series),
    // The series tells of attempts whose figures were no gain.
    deadEnds: history?.deadEnds.filter(({ iteration }) => !isToldBySeries(history.series, iteration)) ?? [],
    tests: progress && {
      files: (plans && partOf(plans, id)?.files) ?? [],
      hasHidden: progress.hidden.length > 0,
      failed: progress.failed?.tree === tree ? progress.failed?.summary : undefined,
    },
    shelved: history?.shelved && { ref: history.shelved.ref, conflicts },
    hasUnlandedWork: !!state.campaign && ownerOfWork(state.campaign) === id,
    log,
  });
}
