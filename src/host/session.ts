import { PassThrough } from "node:stream";
import { DURATION_HINT, formatDuration, parseDuration } from "../system/duration.ts";
import { messageOf, Refusal } from "../system/errors.ts";
import { supervise } from "../system/processes/supervise.ts";
import { after } from "../system/processes/suspension.ts";
import { selfCommand } from "../system/runtime.ts";
import { oneLine } from "../system/text.ts";
import { Channel } from "./channel.ts";
import { type Loaded, MESSAGE_MARK } from "./serve.ts";

const MESSAGE_LIMIT = 32_000_000;

export interface Session extends Pick<Loaded, "detect" | "readResults" | "ping"> {
  /** The plugin's default export, unchecked. Its functions return promises. */
  exported: unknown;
  /** Waits for a call into the plugin, but not past the deadline. */
  timed<Value>(call: Value): Promise<Awaited<Value>>;
}

function deadline(): number {
  const setting = process.env.PROOFLOOP_PLUGIN_TIMEOUT || "10s";
  const ms = parseDuration(setting);
  if (ms === undefined) throw new Refusal(`PROOFLOOP_PLUGIN_TIMEOUT is "${setting}".`, DURATION_HINT);
  return ms;
}

/**
 * Runs the plugin in `file` in a process of its own, which ends with `use`. Only a process can be ended in a busy
 * loop. What goes wrong in there is passed through `blame`.
 */
export async function inPlugin<Result>(
  file: string,
  blame: (problem: string) => Error,
  use: (session: Session) => Promise<Result>,
): Promise<Result> {
  const [input, ending, limit] = [new PassThrough(), new AbortController(), deadline()];
  const channel = new Channel((line) => input.write(`${line}\n`));
  let lastWords = "";
  const exited = supervise({
    command: [...selfCommand(), "plugin-host"],
    cwd: process.cwd(),
    stdin: input,
    signal: ending.signal,
    lineLimit: MESSAGE_LIMIT,
    onLine(line, stream) {
      if (stream === "stderr" && line.trim()) lastWords = `: ${line.slice(0, 500)}`;
      try {
        if (stream === "stdout" && line.startsWith(MESSAGE_MARK)) channel.receive(line.slice(MESSAGE_MARK.length));
        else if (line.length >= MESSAGE_LIMIT / 4) channel.close(new Error("its result is too large"));
        else if (line && process.env.PROOFLOOP_PLUGIN_DEBUG) process.stderr.write(`${oneLine(line, 2000)}\n`);
      } catch {
        channel.close(new Error("its result cannot be read"));
      }
    },
  }).then(({ code }) => channel.close(new Error(`it exited with code ${code} before it answered${lastWords}`)));

  async function timed<Value>(call: Value): Promise<Awaited<Value>> {
    const timer = after(limit, () => channel.close(new Error(`it gave no answer within ${formatDuration(limit)}`)));
    try {
      return await call;
    } finally {
      timer.clear();
    }
  }

  try {
    return await use({ ...((await timed(channel.call(0, [file]))) as Loaded), timed });
  } catch (error) {
    throw channel.threw(error) ? error : blame(oneLine(messageOf(error), 500));
  } finally {
    input.end();
    ending.abort();
    await exited;
  }
}
