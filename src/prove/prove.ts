import type { ProofResult } from "../ledger/events.ts";
import type { TestReport } from "../ledger/test-report.ts";
import { type CommandSpec, formatCommand } from "../system/command.ts";
import type { Sandbox } from "../system/sandbox/sandbox.ts";
import { refusedAsMasked } from "./masked.ts";
import { analyseMasks } from "./masks/analyse.ts";
import type { MustPass } from "./must-pass.ts";
import { judgeMustPass } from "./must-pass.ts";
import { fingerprintOf, Noise } from "./noise/noise.ts";
import type { Repeats } from "./repeats.ts";
import { runsAgain } from "./repeats.ts";
import { type Disbelief, disbeliefOf } from "./results/report.ts";
import { type CheckOptions, type CheckRun, runCheck } from "./run-check.ts";

export const PROVE_EXIT = { stopped: 250, flaky: 251, unbelievable: 252 } as const;

const CACHED =
  "This check has been flaky, and its repeats came from its runner's cache, so they show nothing. Turn that cache off in the check.";

export interface ProveOptions extends CheckOptions {
  /** A number is run whatever the results. */
  times: number | Repeats;
  /** What is known to vary in this check's failures. It learns from these runs. */
  noise?: Noise;
  /** Decides by these tests, and not by the exit code. */
  mustPass?: MustPass;
  /** A run that exits 0 without a test runner's summary is red. */
  expectSummary?: boolean;
  sandbox?: Sandbox;
  /** What its runners report is not read. */
  exitOnly?: boolean;
  /** Looks for masks first. They keep the check from running, or are only recorded. */
  onMask?: "refuse" | "allow";
}

/** The report names every test, so it stays out of the ledger and of JSON: take it off before spreading the rest. */
export interface Proven extends ProofResult {
  report?: TestReport;
}

/** A run whose exit code has been held against what its test runners said. */
interface JudgedRun extends CheckRun {
  disbelief?: Partial<Disbelief>;
  oldFailures?: string[];
}

function judgedByName(run: CheckRun, mustPass: MustPass): JudgedRun {
  if (run.ended !== "exited" || run.code === PROVE_EXIT.stopped) return run;
  const result = judgeMustPass(mustPass, run.code, run.results);
  return "fault" in result
    ? { ...run, code: run.code || 1, disbelief: { words: result.fault } }
    : { ...run, code: 0, ...result };
}

function judged(run: CheckRun, expectSummary?: boolean): JudgedRun {
  const disbelief = run.code === 0 ? disbeliefOf(run.results, expectSummary) : undefined;
  return disbelief ? { ...run, code: PROVE_EXIT.unbelievable, disbelief } : run;
}

function testsOf(report: TestReport | undefined): Pick<Proven, "tests" | "report"> {
  if (!report) return {};
  const { cases: _, ...tests } = report;
  return { tests, report };
}

/** What the runs of one check add up to. */
function resultOf(
  command: string,
  runs: JudgedRun[],
  noise: Noise,
  explain: (text: string) => string | undefined,
): Proven {
  // A green repeat that came from a cache is not a run.
  const codes = runs.filter((run, index) => index === 0 || run.code !== 0 || !run.replayed).map(({ code }) => code);
  const red = runs.findLast(({ code }) => code !== 0);
  const durationMs = runs.reduce((sum, run) => sum + run.durationMs, 0);
  const { results, oldFailures = [], leftRunning } = red ?? runs.at(-1) ?? {};
  const facts = {
    command,
    runs: codes,
    durationMs,
    ...testsOf(results?.report),
    ...(results?.broken && { broken: results.broken }),
    ...(leftRunning && { leftRunning }),
    ...(oldFailures.length > 0 && { oldFailures: oldFailures.slice(0, 50) }),
  };
  if (!red) return { ...facts, green: true, exit: 0 };
  const [first, second] = runs.flatMap(({ code, output }) => (code === 0 ? [] : output.failure(code)));
  if (first && second) noise.learn(first, second);
  const excerpt = red.output.excerpt();
  const blocked = explain(excerpt);
  const failure = {
    ...facts,
    green: false,
    excerpt: [red.disbelief?.words, blocked, excerpt].filter(Boolean).join("\n\n"),
    ...(blocked && { blocked }),
    ...noise.identify(red.output.failure(red.code)),
  };
  const cutShort = red.ended === "aborted" || red.code === PROVE_EXIT.stopped;
  if (codes.includes(0) && !cutShort) return { ...failure, exit: PROVE_EXIT.flaky, problem: "flaky" };
  return {
    ...failure,
    exit: red.code,
    problem: red.ended === "timeout" || red.ended === "missing" ? red.ended : red.disbelief?.problem,
  };
}

function goesOn(runs: JudgedRun[], times: ProveOptions["times"], noise: Noise): boolean {
  const last = runs.at(-1);
  if (!last) return true;
  if (last.ended === "aborted" || last.ended === "missing" || last.code === PROVE_EXIT.stopped) return false;
  if (typeof times === "number") return runs.length < times;
  if (last.ended === "timeout") return false;
  const twiceIfRed = times.twiceIfRed || (last.code !== 0 && noise.isInDoubt(last.output.failure(last.code)));
  return runsAgain(
    runs.map(({ code }) => code),
    { ...times, twiceIfRed },
  );
}

/** Runs a check as often as `times` asks. It is green only if every run is. */
export async function prove(
  command: CommandSpec,
  { times, noise = new Noise(), mustPass, expectSummary, exitOnly, onMask, ...options }: ProveOptions,
): Promise<Proven> {
  const { masks = [], unseen = [] } = onMask ? await analyseMasks(command, options.cwd, options.env) : {};
  if (onMask === "refuse" && masks.length > 0)
    return refusedAsMasked(formatCommand(command), masks, PROVE_EXIT.unbelievable);
  const runs: JudgedRun[] = [];
  while (goesOn(runs, times, noise)) {
    const ran = await runCheck(command, options);
    runs.push(
      mustPass ? judgedByName(ran, mustPass) : exitOnly ? { ...ran, results: undefined } : judged(ran, expectSummary),
    );
  }
  const result = resultOf(formatCommand(command), runs, noise, (text) => options.sandbox?.explain(text, options.cwd));
  const isShort = typeof times !== "number" && times.flaky && result.green && result.runs.length < times.green;
  return {
    ...result,
    ...(isShort && {
      green: false,
      exit: PROVE_EXIT.unbelievable,
      problem: "cached",
      excerpt: CACHED,
      fingerprint: fingerprintOf(CACHED),
    }),
    ...(masks.length > 0 && { masks }),
    ...(onMask === "allow" && { allowMasked: true }),
    ...(unseen.length > 0 && { unseen }),
  };
}
