// Tries an agent's model server, outside any run.

import { dirname } from "node:path";
import type { AgentFailure } from "proofloop/sdk";
import type { Contract } from "../contract/schema.ts";
import { formatDuration } from "../system/duration.ts";
import { Tail } from "../system/log.ts";
import { supervise } from "../system/processes/supervise.ts";
import { oneLine } from "../system/text.ts";
import { converse } from "./converse.ts";
import { type Agent, launchOf } from "./launch.ts";
import { Transcript } from "./transcript.ts";

const PROMPT = "Call the shell tool with the command `pwd`. Say nothing else.";
const TIME_MS = 10 * 60_000;

export interface Probed {
  model: string;
  callsTools: boolean;
  failure?: AgentFailure;
}

export async function probeAgent(
  { adapter, settings }: Agent,
  contract: Contract,
  probe: "model" | "tools",
  signal?: AbortSignal,
): Promise<Probed> {
  const asked = { role: "maker" as const, prompt: PROMPT, directory: dirname(contract.file), probe };
  const { request, ...launch } = await launchOf(adapter, contract, asked, settings);
  const [transcript, stderr] = [new Transcript(adapter, request), new Tail(2000)];
  const onLine = (line: string, stream: string): unknown =>
    stream === "stdout" ? transcript.line(line) : stderr.add(line);
  const job = {
    command: launch.command,
    env: launch.env,
    stdin: launch.stdin,
    cwd: request.directory,
    timeoutMs: TIME_MS,
    signal,
    onLine,
  };
  const { code, ended } = await (adapter.converse
    ? converse(adapter, request, job, (read) => transcript.take(read))
    : supervise(job));
  signal?.throwIfAborted();
  transcript.end({ code: ended === "exited" ? code : undefined, stderr: stderr.text() });
  const silent: AgentFailure = {
    kind: "outage",
    message: `${settings.url} gave no answer within ${formatDuration(TIME_MS)}.`,
  };
  const failure = ended === "timeout" ? silent : transcript.failure;
  return {
    model: oneLine(transcript.reply),
    callsTools: transcript.toolCalls > 0,
    failure: failure && { ...failure, message: oneLine(failure.message, 500) },
  };
}
