import { outsideRunners } from "../host/runners.ts";
import { type CommandSpec, formatCommand, jobsOf } from "../system/command.ts";
import { formatDuration } from "../system/duration.ts";
import type { BoundedLog } from "../system/log.ts";
import { once } from "../system/once.ts";
import { type Exit, type Job, type Stream, supervise } from "../system/processes/supervise.ts";
import { Skimmer, type SkimReader } from "../system/skim/skimmer.ts";
import { ReplayReader, turnCachesOff } from "./caches.ts";
import { FailureReader } from "./failure.ts";
import { analyseMasks } from "./masks/analyse.ts";
import { ResultsCollector } from "./results/collect.ts";
import { PREFIX } from "./results/reader.ts";
import type { Results } from "./results/report.ts";
import { outsideRunnersIn } from "./started.ts";

export interface CheckOptions extends Pick<Job, "cwd" | "env" | "timeoutMs" | "signal" | "echo" | "inheritStdin"> {
  log?: BoundedLog;
}

/** One run of a check. */
export interface CheckRun extends Exit {
  output: FailureReader;
  /** What its test runners reported, if any did. */
  results?: Results;
  /** Some of its results came from a cache that could not be turned off. */
  replayed?: boolean;
}

/** A launcher's word that the program is not there. A script under test names itself instead, and is simply red. */
const NOT_FOUND =
  /^(?:(?:\S*\/)?(?:ba|da)?sh: (?:(?:line )?\d+: )?|make(?:\[\d+\])?: |env: )\S+: (?:(?:command )?not found|No such file)/;

/** Runs a command once, to its end or its deadline. */
export async function runCheck(command: CommandSpec, { log, timeoutMs, ...job }: CheckOptions): Promise<CheckRun> {
  const output = new FailureReader(job.cwd);
  const { starts = [] } = outsideRunners().length > 0 ? await analyseMasks(command, job.cwd, job.env) : {};
  const outside = [...new Set(outsideRunnersIn(starts).map(({ runner }) => runner))];
  const collector = new ResultsCollector(formatCommand(command), job.cwd, outside);
  const [env, replays] = [await turnCachesOff(job.cwd, job.env, outside), new ReplayReader(outside)];
  let notFound = false;
  const onLine = (line: string, stream?: Stream): void => {
    notFound ||= NOT_FOUND.test(line);
    output.line(line, stream);
    collector.line(line, stream);
    replays.line(line);
    log?.line(line);
  };
  const lastingCues = once(() => [NOT_FOUND, ...collector.cues(), ...replays.patterns]);
  const reader: SkimReader<Stream> = {
    line: onLine,
    cues: () => [...lastingCues(), ...output.cues()],
    prefix: PREFIX,
    isEager: (stream) => output.isEager(stream),
    passedOver: (bytes) => log?.passOver(bytes),
  };
  const run: CheckRun = { code: 0, ended: "exited", durationMs: 0, output };
  for (const step of await jobsOf(command)) {
    const left = timeoutMs === undefined ? undefined : Math.max(1, timeoutMs - run.durationMs);
    const skimmer = new Skimmer(reader);
    const onChunk: Job["onChunk"] = (chunk, stream) => skimmer.push(chunk, stream);
    const exit = await supervise({ ...job, env, command: step, timeoutMs: left, onChunk });
    skimmer.end();
    Object.assign(run, exit, { durationMs: run.durationMs + exit.durationMs });
    if (exit.ended === "missing") onLine(`${step[0]}: ${exit.code === 126 ? "not executable" : "not found"}`);
    if (exit.ended === "timeout") onLine(`Ended after ${formatDuration(timeoutMs ?? 0)} without a result.`);
    if (exit.code !== 0) break;
  }
  const retries = async (): Promise<boolean> => (await analyseMasks(command, job.cwd, job.env)).retries === true;
  const { results, messages } = await collector.end(retries);
  for (const message of messages) for (const line of message.split("\n")) output.line(line, "report");
  output.failedTests(results?.report);
  run.results = results;
  run.replayed = replays.replayed;
  return run.code === 127 && notFound ? { ...run, ended: "missing" } : run;
}
