// What the core does with an agent's output while the agent is at work.

import type { AgentEvent } from "proofloop/sdk";
import type { Prices } from "../contract/agent.ts";
import { writeWhole } from "../system/files.ts";
import { type BoundedLog, Tail } from "../system/log.ts";
import type { Paths } from "../system/loop-paths.ts";
import type { Stream } from "../system/processes/supervise.ts";
import type { Redact } from "../system/secrets.ts";
import { oneLine } from "../system/text.ts";
import { openNotice } from "./activity.ts";
import type { Allowance } from "./cost.ts";
import { crossedCap, priced } from "./cost.ts";
import { LingerWatch } from "./linger.ts";
import { narrator } from "./narrate.ts";
import type { Transcript } from "./transcript.ts";
import { usageFile } from "./usage-file.ts";

const STDERR_KEPT = 2000;
const FIRST_TOOLS_RECORDED = 10;
const LATER_TOOLS_EVERY_MS = 10_000;

export interface ToolUse {
  /** Its number in the call. */
  count: number;
  name: string;
  detail?: string;
}

interface Listening {
  paths: Paths;
  onTool(use: ToolUse): void;
  logPath: string;
  log: BoundedLog;
  redact: Redact;
  transcript: Transcript;
  /** What the call may spend. */
  left: Allowance;
  prices: Prices | undefined;
}

interface AgentListener extends Disposable {
  onLine(line: string, stream: Stream): void;
  /** For the events of an adapter that converses. */
  take(read: () => unknown): void;
  /** Aborts once the call must end: it has crossed a cap or outlived its result, or its adapter or the core has failed. */
  cut: AbortSignal;
  stderr: Tail;
  linger: LingerWatch;
  /** Throws the core's failure, which had to wait until the agent was gone. */
  throwIfTroubled(): void;
}

/** Passes on a sample of the agent's uses of tools, so that the ledger stays small. The log has every use. */
function toolSampler({ onTool, redact }: Listening): (tool: { name: string; detail?: string }) => void {
  let [count, recordedAt] = [0, 0];
  return ({ name, detail }) => {
    if (++count > FIRST_TOOLS_RECORDED && Date.now() - recordedAt < LATER_TOOLS_EVERY_MS) return;
    recordedAt = Date.now();
    onTool({
      count,
      name: oneLine(name, 60),
      detail: detail && oneLine(redact(detail), 160),
    });
  };
}

export function listenTo(listening: Listening): AgentListener {
  const { paths, logPath, log, redact, transcript, left, prices } = listening;
  const [stderr, cut] = [new Tail(STDERR_KEPT), new AbortController()];
  const notice = openNotice(paths, logPath, redact);
  const [narrate, showTool] = [narrator(notice.post), toolSampler(listening)];
  const linger = new LingerWatch(() => cut.abort());
  let trouble: unknown;
  function react(event: AgentEvent): void {
    narrate(event);
    linger.see(event);
    if (event.type === "tool") showTool(event);
    if (event.type !== "usage") return;
    const usage = priced(event.usage, prices);
    writeWhole(usageFile(paths, logPath), JSON.stringify(usage));
    if (!event.closing && crossedCap(usage, left)) cut.abort();
  }
  function heed(events: AgentEvent[]): void {
    try {
      events.forEach(react);
    } catch (error) {
      // Thrown from here, it would end this process with the agent still at work.
      trouble ??= error;
    }
    if (transcript.broken || trouble) cut.abort();
  }

  if (transcript.broken) cut.abort();
  return {
    onLine(line, stream) {
      if (stream === "stderr") stderr.add(`${line}\n`);
      // What an agent says about being ended must not replace its result.
      const events = stream === "stdout" && !linger.expired ? transcript.line(line) : [];
      if (!events.some(({ type }) => type === "unlogged")) log.line(line);
      heed(events);
    },
    take: (read) => heed(transcript.take(read)),
    cut: cut.signal,
    stderr,
    linger,
    throwIfTroubled() {
      if (trouble) throw trouble;
    },
    [Symbol.dispose]() {
      linger.stop();
      notice[Symbol.dispose]();
    },
  };
}
