// The process of an agent that is written in its plugin.

import { text } from "node:stream/consumers";
import { StringDecoder } from "node:string_decoder";
import type { CommandResult } from "proofloop/sdk";
import { providedByName } from "../host/registry.ts";
import { Refusal } from "../system/errors.ts";
import { Tail } from "../system/log.ts";
import { supervise } from "../system/processes/supervise.ts";

/** Characters of a command's output, at each end. */
const KEPT = 64_000;
const HEARTBEAT_MS = 1000;

const print = (line: string): void => void process.stdout.write(`${line}\n`);

async function run(command: string[], timeoutMs: number): Promise<CommandResult> {
  const tail = new Tail(KEPT);
  let [head, size, heardAt] = ["", 0, Date.now()];
  const decoders = { stdout: new StringDecoder(), stderr: new StringDecoder() };
  const { code, ended, leftRunning } = await supervise({
    command,
    cwd: process.cwd(),
    timeoutMs,
    onChunk(chunk, stream) {
      const piece = decoders[stream].write(chunk);
      size += piece.length;
      if (head.length < KEPT) head += piece;
      else tail.add(piece);
      if (Date.now() - heardAt < HEARTBEAT_MS) return;
      // An agent whose command prints is not silent.
      process.stderr.write("\n");
      heardAt = Date.now();
    },
  });
  const output = head + tail.text();
  return { code, timedOut: ended === "timeout", output, omitted: size - output.length, leftRunning };
}

export async function serveAgent(name: string): Promise<number> {
  const { member } = await providedByName("agents", name);
  if (!member.main) throw new Refusal(`The agent "${name}" has no \`main\`.`);
  await member.main({ input: await text(process.stdin), print, run });
  return 0;
}
