// Runs a check on a tree that is not the workspace's own. A trial is never a proof.
import { join } from "node:path";
import type { Showing } from "../guard/compare.ts";
import { PROVE_EXIT, prove } from "../prove/prove.ts";
import { type CommandSpec, formatCommand } from "../system/command.ts";
import { BoundedLog } from "../system/log.ts";
import { announce } from "./activity.ts";
import { Halt, logName, type Run } from "./context.ts";

/**
 * Does `action` with the files as in `tree`. It happens in place, since only there does a check find its installed
 * dependencies and warm caches.
 */
export async function inTree<Result>(run: Run, tree: string, action: () => Promise<Result>): Promise<Result> {
  const { trees } = run.workspace;
  const own = trees.snapshot();
  trees.checkOut(own, tree);
  try {
    return await action();
  } finally {
    trees.checkOut(trees.snapshot(), own);
  }
}

/** One run of a check on the files as they are. `purpose` names its log. */
export async function tryOut(run: Run, command: CommandSpec, purpose: string): Promise<Showing> {
  const { workspace, contract, signal, ledger, places } = run;
  const log = new BoundedLog(join(places.home, logName(run, purpose)), ledger.redact);
  const options = { cwd: workspace.directory, timeoutMs: contract.budget.checkTime, signal, log, times: 1 };
  using _step = announce(run, `testing the judge files with ${formatCommand(command)}`);
  const result = await workspace.exposed(() => prove(command, options));
  log.close();
  signal.throwIfAborted();
  if (result.exit === PROVE_EXIT.stopped) throw new Halt("stopped", `The check \`${result.command}\` exited 250.`);
  return result;
}

export const trial = (run: Run, tree: string, command: CommandSpec, purpose: string): Promise<Showing> =>
  inTree(run, tree, () => tryOut(run, command, purpose));
