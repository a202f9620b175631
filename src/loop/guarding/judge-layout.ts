// Finds the judge of this run's contract in the workspace.
import { dirname, relative } from "node:path";
import { scriptsOfCheck, scriptsOfJudge } from "../../guard/scripts.ts";
import { analyseMasks } from "../../prove/masks/analyse.ts";
import type { Resolution } from "../../prove/masks/findings.ts";
import { type CommandSpec, stepsOf } from "../../system/command.ts";
import { withSlashes } from "../../system/files.ts";
import { isBelow } from "../../system/paths.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Run } from "../context.ts";

export interface ResolvedCheck extends Resolution {
  /** The files that define the check. */
  scripts: string[];
  /** How many ways it has to hide a failure. */
  masks: number;
  quiet?: boolean;
}

/** A file's path from the top of the workspace's repository, or undefined if it lies outside. */
export function inRepository({ git }: Workspace, file: string): string | undefined {
  return isBelow(git.cwd, file) ? withSlashes(relative(git.cwd, file)) : undefined;
}

/** What a check comes down to, with the files as they are now. */
export async function resolveCheck({ workspace: { directory } }: Run, command: CommandSpec): Promise<ResolvedCheck> {
  const { resolution, masks, quiet } = await analyseMasks(command, directory);
  return {
    ...resolution,
    masks: masks.length,
    quiet,
    scripts: scriptsOfCheck(await stepsOf(command), resolution, directory),
  };
}

/** The scripts of the checker, the holdout checks and `land.confirm`, which no attempt may touch. */
export async function judgesOwnFiles(run: Run): Promise<string[]> {
  const { contract, workspace } = run;
  const commands = [contract.checker.command, ...contract.criteria.map(({ holdout }) => holdout)];
  const steps = await Promise.all(commands.map((command) => (command ? stepsOf(command) : [])));
  const folders = [...new Set([workspace.directory, dirname(contract.file)])];
  const confirming = contract.land ? (await resolveCheck(run, contract.land.confirm)).scripts : [];
  return [
    ...steps.flat().flatMap((words) => folders.flatMap((folder) => scriptsOfJudge(words, folder))),
    ...confirming,
  ];
}
