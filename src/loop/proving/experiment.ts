// Runs a check on a tree that is not the workspace's own. An experiment is never a proof.
import { join } from "node:path";
import { announce } from "../../agents/activity.ts";
import type { CheckResult } from "../../guard/compare.ts";
import { type CommandSpec, formatCommand } from "../../system/command.ts";
import { logName, type Run } from "../context.ts";
import { runAsCheck } from "./run-once.ts";

/**
 * Does `action` with the files as in `tree`. It happens in place, since only there does a check find its installed
 * dependencies and warm caches.
 */
export async function inTree<Result>(run: Run, tree: string, action: () => Promise<Result>): Promise<Result> {
  const { disk } = run.workspace;
  const own = disk.snapshot();
  disk.checkOut(own, tree);
  try {
    return await action();
  } finally {
    disk.checkOut(disk.snapshot(), own);
  }
}

/** One run of a check on the files as they are. `purpose` names its log. */
export async function tryOut(run: Run, command: CommandSpec, purpose: string): Promise<CheckResult> {
  using _step = announce(run, `trying out ${formatCommand(command)}`);
  return await runAsCheck(run, command, join(run.paths.home, logName(run, purpose)));
}

export const experiment = (run: Run, tree: string, command: CommandSpec, purpose: string): Promise<CheckResult> =>
  inTree(run, tree, () => tryOut(run, command, purpose));
