// Finds the judge of a contract among a folder's files.

import { dirname } from "node:path";
import type { Contract } from "../contract/schema.ts";
import { analyseMasks } from "../prove/masks/analyse.ts";
import type { Resolution, Start } from "../prove/masks/findings.ts";
import type { CommandSpec } from "../system/command.ts";
import { stepsOf } from "../system/command.ts";
import { relocatedCommand } from "../workspace/copies/relocate.ts";
import type { Folder } from "../workspace/folder.ts";
import { scriptsOfCheck, scriptsOfJudge } from "./scripts.ts";

export interface ResolvedCheck extends Resolution {
  /** The files that define the check. */
  scripts: string[];
  /** How many ways it has to hide a failure. */
  masks: number;
  quiet?: boolean;
  starts: Start[];
}

/** What a check comes down to, with the files as they are now. */
export async function resolveCheck(
  { directory, env, relocate }: Folder,
  written: CommandSpec,
  anyTask = false,
): Promise<ResolvedCheck> {
  const command = relocatedCommand(written, relocate);
  const { resolution, masks, quiet, starts } = await analyseMasks(command, directory, env);
  return {
    ...resolution,
    masks: masks.length,
    quiet,
    starts,
    scripts: scriptsOfCheck(await stepsOf(command), resolution, directory, anyTask),
  };
}

/** The scripts of the checker, the holdout checks and `land.confirm`, which no attempt may touch. */
export async function judgesOwnFiles(contract: Contract, folder: Folder): Promise<string[]> {
  const commands = [contract.checker.command, ...contract.criteria.map(({ holdout }) => holdout)];
  const steps = await Promise.all(commands.map((command) => (command ? stepsOf(command) : [])));
  const directories = [...new Set([folder.directory, dirname(contract.file)])];
  const confirming = contract.land ? (await resolveCheck(folder, contract.land.confirm)).scripts : [];
  return [
    ...steps.flat().flatMap((words) => directories.flatMap((directory) => scriptsOfJudge(words, directory))),
    ...confirming,
  ];
}
