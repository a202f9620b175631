import { join } from "node:path";
import { announce } from "../../agents/activity.ts";
import { isFlagged } from "../../contract/checks.ts";
import { PROVE_EXIT, type Proven, type ProveOptions, prove } from "../../prove/prove.ts";
import { type CommandSpec, formatCommand } from "../../system/command.ts";
import { BoundedLog } from "../../system/log.ts";
import type { Env } from "../../system/runtime.ts";
import { Halt, logName, type Run } from "../context.ts";

type Demands = Partial<Pick<ProveOptions, "times" | "env" | "expectSummary" | "onMask" | "exitOnly">>;

/** Runs a command in the run's workspace, with a log and a deadline. */
async function runLogged(run: Run, command: CommandSpec, logFile: string, demands: Demands): Promise<Proven> {
  const { workspace, ledger, contract, signal } = run;
  const log = new BoundedLog(logFile, ledger.redact);
  const options = { cwd: workspace.directory, timeoutMs: contract.budget.checkTime, signal, log };
  const result = await prove(command, { ...options, times: 1, untilRed: true, ...demands });
  log.close();
  return result;
}

/** Runs a contract's command that is no check, such as its set-up. */
export async function runOnce(run: Run, command: CommandSpec, subject: string, env?: Env): Promise<Proven> {
  using _step = announce(run, `running ${formatCommand(command)}`);
  return await runLogged(run, command, join(run.paths.home, logName(run, subject)), { env });
}

/** Runs a check, which may end the run by exiting 250. */
export async function runAsCheck(
  run: Run,
  command: CommandSpec,
  logFile: string,
  demands: Demands = {},
): Promise<Proven> {
  const exitOnly = isFlagged(run.contract, command, "exitOnly");
  const result = await run.workspace.exposed(() => runLogged(run, command, logFile, { exitOnly, ...demands }));
  run.signal.throwIfAborted();
  if (result.exit === PROVE_EXIT.stopped) throw new Halt("stopped", `The check \`${result.command}\` exited 250.`);
  return result;
}
