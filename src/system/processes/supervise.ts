import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Readable, Writable } from "node:stream";
import { LineSplitter } from "../lines.ts";
import { type Env, paceGarbage, WINDOWS } from "../runtime.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { endDescendants, findDescendants, MARK_VARIABLE, shareSuspension } from "./descendants.ts";
import { newTag } from "./limit-tag.ts";
import { after, awakeMs } from "./suspension.ts";
import { exitOfSignal } from "./termination.ts";
import { throughShell } from "./through-shell.ts";
import { OWN_MARK, watch } from "./watchdog.ts";
import { isPath, which } from "./which.ts";

export type Stream = "stdout" | "stderr";

export interface Job {
  command: string[];
  cwd: string;
  /** Added to this process's environment. */
  env?: Env;
  /** Written to standard input, which is closed at its end. */
  stdin?: string | Readable;
  /** Connects the job to this process's own standard input. */
  inheritStdin?: boolean;
  timeoutMs?: number;
  /** Ends the job, like a deadline, once it has printed nothing for this long. */
  silenceMs?: number;
  signal?: AbortSignal;
  onLine?(line: string, stream: Stream): void;
  /** The output as it arrives, for a caller that cuts it into lines itself. */
  onChunk?(chunk: Buffer, stream: Stream): void;
  /** The most bytes of one line that reach `onLine`. */
  lineLimit?: number;
  sandbox?: Sandbox;
  /** Where to copy the output, byte for byte. */
  echo?: Record<Stream, Writable>;
}

export interface Exit {
  /** The job's own; 128 + signal; 124 if it timed out; 126 if it cannot be started; 127 if it was not found. */
  code: number;
  ended: "exited" | "timeout" | "aborted" | "missing";
  durationMs: number;
  /** The commands that outlived a job which exited by itself. They have been ended. */
  leftRunning?: string[];
}

const HAS_SH: boolean = !WINDOWS && existsSync("/bin/sh");
let jobs = 0;
let finished = 0;

/** Grows whenever a job ends. While it stands still, no job can have left a change behind. */
export const jobsEnded = (): number => finished;

async function launch(
  program: string,
  args: string[],
  job: Job,
  options: SpawnOptions,
  tag?: number,
): Promise<ChildProcess> {
  if (WINDOWS) return (await import("./windows-jobs.ts")).spawnInJob(program, args, options);
  const direct = { command: [program, ...args], env: options.env ?? {} };
  const start = { ...(HAS_SH ? throughShell(direct.command, direct.env, tag) : direct), cwd: job.cwd };
  const { command, env } = job.sandbox?.confine(start) ?? start;
  return spawn(command[0] ?? program, command.slice(1), { ...options, env, detached: true });
}

/** Feeds `source` to the job's listeners. The result waits for the rest of it, once every writer should be gone. */
function follow(source: Readable, stream: Stream, job: Job): () => Promise<void> {
  const splitter = new LineSplitter(job.lineLimit ?? 16_384, (line) => job.onLine?.(line, stream));
  const closed = new Promise((done) => source.once("close", done));
  const echo = job.echo?.[stream];
  source.on("data", (chunk: Buffer) => {
    if (job.onLine) splitter.push(chunk);
    job.onChunk?.(chunk, stream);
    paceGarbage(chunk.length, job.onLine ? chunk.length : chunk.length / 64);
    if (!echo || echo.destroyed) return;
    if (!echo.write(chunk, () => source.resume())) source.pause();
  });
  return async () => {
    // A process that escaped may hold the pipe for ever. A pause, though, only means that our own reader is slow.
    const patience = setInterval(() => source.isPaused() || source.destroy(), 1000);
    await closed;
    clearInterval(patience);
    splitter.end();
  };
}

/** Waits for the first of the job's exit, its deadline, its silence and its signal. */
async function endingOf(job: Job, exited: Promise<number>, output: Readable[]): Promise<Exit["ended"]> {
  const ending = Promise.withResolvers<Exit["ended"]>();
  const abort = (): void => ending.resolve("aborted");
  const deadline = job.timeoutMs === undefined ? undefined : after(job.timeoutMs, () => ending.resolve("timeout"));
  const silence = job.silenceMs === undefined ? undefined : after(job.silenceMs, () => ending.resolve("timeout"));
  const heard = (): unknown => silence?.refresh();
  for (const stream of output) stream.on("data", heard);
  job.signal?.addEventListener("abort", abort);
  if (job.signal?.aborted) abort();
  void exited.then(() => ending.resolve("exited"));

  const ended = await ending.promise;
  deadline?.clear();
  silence?.clear();
  for (const stream of output) stream.off("data", heard);
  job.signal?.removeEventListener("abort", abort);
  return ended;
}

/** Runs a job to its end, streaming its output. When this returns, none of its descendants is alive. */
export async function supervise(job: Job): Promise<Exit> {
  const [started, awake] = [performance.now(), awakeMs()];
  const exit = (code: number, ended: Exit["ended"]): Exit => ({
    code,
    ended,
    durationMs: Math.round(awakeMs() - awake),
  });
  if (job.signal?.aborted) return exit(143, "aborted");

  const mark = `${OWN_MARK}:${++jobs};`;
  const env = { ...process.env, ...job.env, PWD: job.cwd, [MARK_VARIABLE]: (process.env[MARK_VARIABLE] ?? "") + mark };
  const [name = "", ...args] = job.command;
  const program = which(name, job.cwd, env);
  if (!program) return exit(isPath(name) && existsSync(resolve(job.cwd, name)) ? 126 : 127, "missing");

  const input = job.inheritStdin ? "inherit" : job.stdin === undefined ? "ignore" : "pipe";
  // Outside a sandbox, as in `land.run`, such a daemon may be the user's live service.
  const tag = job.sandbox && newTag();
  const child = await launch(program, args, job, { cwd: job.cwd, env, stdio: [input, "pipe", "pipe"] }, tag);
  const exited = new Promise<number>((done) => {
    child.once("error", () => done(126));
    child.once("exit", (code, signal) => done(code ?? exitOfSignal(signal ?? "SIGKILL")));
  });
  if (!child.pid || !child.stdout || !child.stderr) return exit(await exited, "missing");

  const unwatch = HAS_SH ? watch(child.pid) : undefined;
  const drains = [follow(child.stdout, "stdout", job), follow(child.stderr, "stderr", job)];
  const stdin = child.stdin?.on("error", () => {});
  if (typeof job.stdin !== "object") stdin?.end(job.stdin);
  else if (stdin) job.stdin.pipe(stdin);

  const lineage = { leader: child.pid, mark, tag, started };
  const known = new Set<string>();
  const unshare = shareSuspension(lineage, known);
  const census = setInterval(() => findDescendants(lineage, known), 1000);
  const ended = await endingOf(job, exited, [child.stdout, child.stderr]);
  clearInterval(census);
  const leftRunning = await endDescendants(lineage, known);
  unshare();
  finished++;
  unwatch?.();
  await Promise.all(drains.map((drain) => drain()));
  if (ended !== "exited") return exit(ended === "timeout" ? 124 : 143, ended);
  return { ...exit(await exited, ended), ...(leftRunning.length > 0 && { leftRunning }) };
}
