import type { ProofResult } from "../ledger/events.ts";
import { type CommandSpec, formatCommand } from "../system/command.ts";
import { type CheckOptions, type CheckRun, runCheck } from "./run-check.ts";

export const PROVE_EXIT = { stopped: 250, flaky: 251, unbelievable: 252 } as const;

export interface ProveOptions extends CheckOptions {
  times: number;
  /** Ends at the first red run, which is all that a loop needs to know. */
  untilRed?: boolean;
}

/** What the runs of one check add up to. */
export function resultOf(command: string, runs: CheckRun[]): ProofResult {
  const codes = runs.map(({ code }) => code);
  const facts = { command, runs: codes, durationMs: runs.reduce((sum, run) => sum + run.durationMs, 0) };
  const red = runs.findLast(({ code }) => code !== 0);
  if (!red) return { ...facts, green: true, exit: 0 };
  const failure = {
    ...facts,
    green: false,
    excerpt: red.output.excerpt(),
    fingerprint: red.output.fingerprint(red.code),
  };
  const cutShort = red.ended === "aborted" || red.code === PROVE_EXIT.stopped;
  if (codes.includes(0) && !cutShort) return { ...failure, exit: PROVE_EXIT.flaky, problem: "flaky" };
  return {
    ...failure,
    exit: red.code,
    problem: red.ended === "timeout" || red.ended === "missing" ? red.ended : undefined,
  };
}

/** Runs a check `times` times. It is green only if every run is. */
export async function prove(command: CommandSpec, { times, untilRed, ...options }: ProveOptions): Promise<ProofResult> {
  const runs: CheckRun[] = [];
  while (runs.length < times) {
    const run = await runCheck(command, options);
    runs.push(run);
    if (run.ended === "aborted" || run.ended === "missing" || run.code === PROVE_EXIT.stopped) break;
    if (untilRed && run.code !== 0) break;
  }
  return resultOf(formatCommand(command), runs);
}
