import { dirname, relative } from "node:path";
import { contractsIn } from "../contract/loops.ts";
import type { Contract } from "../contract/schema.ts";
import type { Given } from "../setup/answers.ts";
import { isFailure, obstacles } from "../setup/doctor/doctor.ts";
import { existingContract, proposeContract } from "../setup/from-goal.ts";
import { saveDraft } from "../setup/new-contract.ts";
import { goalOf } from "../setup/spec.ts";
import { answersText, itemText } from "../views/setup.ts";
import { print, warn } from "./output.ts";

/** The contract for `run --goal`. A new one is shown first, and saved so that the other commands find the loop. */
export async function contractForGoal(
  named: string | undefined,
  flags: Given & { spec?: string },
  { save, json }: { save: boolean; json?: boolean },
): Promise<Contract> {
  const [cwd, given] = [process.cwd(), { ...flags, goal: goalOf(flags) }];
  const existing = await existingContract(cwd, named, given);
  if (existing && named === undefined && contractsIn(dirname(existing.file)).length > 1)
    warn(`Using ${relative(cwd, existing.file)}, which has this goal.`);
  if (existing) return existing;
  const proposal = await proposeContract(cwd, named, given);
  const { contract, answers, facts } = proposal;
  // The run itself refuses what it cannot work with.
  const warnings = (await obstacles(contract, facts.survey)).filter((item) => !isFailure(item));
  if (save) saveDraft(proposal);
  const lead = save ? `Using this, saved as ${relative(cwd, contract.file)}:` : "It would use this:";
  (json ? warn : print)([lead, answersText(answers), ...warnings.map(itemText), ""].join("\n"));
  return contract;
}
