// The contract that `run` and `plan` work with.

import { basename, dirname, relative } from "node:path";
import { CONTRACT_FILE } from "../contract/find.ts";
import { loadContract } from "../contract/load.ts";
import { contractsIn, noteLoop } from "../contract/loops.ts";
import type { Contract } from "../contract/schema.ts";
import { Refusal } from "../system/errors.ts";
import { chooseLoop } from "./choose-loop.ts";
import { ANSWER_FLAGS } from "./contract-flags.ts";

type Answered = { [Flag in keyof typeof ANSWER_FLAGS]?: string };

/** What --contract must say to reach this loop, unless it is the only one. */
function flagFor({ file }: Contract): string | undefined {
  const isAlone = basename(file) === CONTRACT_FILE && contractsIn(dirname(file)).length <= 1;
  return isAlone ? undefined : relative(process.cwd(), file);
}

/** The contract, and its name for the commands that the ending suggests. Without `save` nothing is written. */
export async function loopToRun(
  flags: Answered & { contract?: string; json?: boolean },
  save: boolean,
): Promise<{ contract: Contract; named: string | undefined }> {
  const { contract: named, goal, spec, json } = flags;
  const hasGoal = goal !== undefined || spec !== undefined;
  const stray = Object.keys(ANSWER_FLAGS).find((flag) => flags[flag as keyof Answered]);
  if (stray && !hasGoal)
    throw new Refusal(
      `--${stray.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)} goes with --goal or --spec.`,
      "Add one of them, or edit the contract.",
    );
  const contract = hasGoal
    ? await (await import("./goal-contract.ts")).contractForGoal(named, flags, { save, json })
    : loadContract(process.cwd(), named ?? chooseLoop(true));
  if (save) noteLoop(contract, named === undefined);
  return { contract, named: named ?? flagFor(contract) };
}
