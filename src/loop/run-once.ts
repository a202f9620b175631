import { join } from "node:path";
import { type Proven, prove } from "../prove/prove.ts";
import { type CommandSpec, formatCommand } from "../system/command.ts";
import { BoundedLog } from "../system/log.ts";
import type { Env } from "../system/runtime.ts";
import { announce } from "./activity.ts";
import { logName, type Run } from "./context.ts";

/** Runs a contract's command that is no check, such as its set-up, in the run's workspace, with a log and a deadline. */
export async function runOnce(run: Run, command: CommandSpec, subject: string, env?: Env): Promise<Proven> {
  const { workspace, places, ledger, contract, signal } = run;
  const log = new BoundedLog(join(places.home, logName(run, subject)), ledger.redact);
  using _step = announce(run, `running ${formatCommand(command)}`);
  const result = await prove(command, {
    cwd: workspace.directory,
    env,
    timeoutMs: contract.budget.checkTime,
    signal,
    log,
    times: 1,
  });
  log.close();
  return result;
}
