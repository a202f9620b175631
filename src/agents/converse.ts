import { PassThrough } from "node:stream";
import type { AgentAdapter, AgentRequest, Conversation } from "proofloop/sdk";
import { Tail } from "../system/log.ts";
import { type Exit, type Job, supervise } from "../system/processes/supervise.ts";
import { after } from "../system/processes/suspension.ts";

/** How long an agent has to leave by itself once its input is closed. */
const FAREWELL_MS = 1000;
const BACKLOG_LIMIT = 64_000_000;
const weightOf = (line: string): number => line.length + 200;

/**
 * Runs `job` while the adapter talks to it. `take` gets a function that returns the adapter's events, or throws what
 * the adapter threw. A line reaches `job.onLine` once the adapter is past it, so that it can still be `unlogged`.
 */
export async function converse(
  adapter: AgentAdapter,
  request: AgentRequest,
  job: Job,
  take: (events: () => unknown) => void,
): Promise<Exit> {
  const [input, lines, stderr] = [new PassThrough(), new PassThrough({ objectMode: true }), new Tail(2000)];
  const [hangUp, flooded] = [new AbortController(), Promise.withResolvers<never>()];
  let [backlog, talking] = [0, true];
  let current: string | undefined;
  const exited = supervise({
    ...job,
    stdin: job.stdin ?? input,
    signal: AbortSignal.any([hangUp.signal, ...(job.signal ? [job.signal] : [])]),
    onLine(line, stream) {
      if (stream === "stderr") stderr.add(`${line}\n`);
      if (stream === "stderr" || !talking) return job.onLine?.(line, stream);
      backlog += weightOf(line);
      if (backlog > BACKLOG_LIMIT) flooded.reject(new Error("it does not keep up with the agent's output"));
      else lines.write(line);
    },
  }).finally(() => lines.end());

  const unread: AsyncIterator<string, undefined> = lines[Symbol.asyncIterator]();
  function passOn(): void {
    if (current !== undefined) job.onLine?.(current, "stdout");
    current = undefined;
  }
  const conversation: Conversation = {
    async read() {
      passOn();
      const { value } = await unread.next();
      passOn();
      if (value !== undefined) backlog -= weightOf(value);
      current = value;
      return value;
    },
    write: async (text) => void (talking && input.write(text)),
    async emit(...events) {
      if (talking) take(() => events);
      if (events.some(({ type }) => type === "unlogged")) current = undefined;
    },
    ended: () => exited.then(({ code, ended }) => ({ ...(ended === "exited" && { code }), stderr: stderr.text() })),
  };
  await Promise.race([adapter.converse?.(conversation, request), flooded.promise]).catch((error) =>
    take(() => {
      throw error;
    }),
  );

  talking = false;
  input.end();
  const farewell = after(FAREWELL_MS, () => hangUp.abort());
  const exit = await exited;
  farewell.clear();
  while ((await conversation.read()) !== undefined);
  return exit.ended === "aborted" && !job.signal?.aborted ? { ...exit, ended: "exited", code: 0 } : exit;
}
