// What the core does with an agent's output while the agent is at work.
import type { AgentEvent, Role } from "proofloop/sdk";
import type { Prices } from "../contract/agent.ts";
import type { Run } from "../loop/context.ts";
import { writeWhole } from "../system/files.ts";
import { type BoundedLog, Tail } from "../system/log.ts";
import type { Stream } from "../system/processes/supervise.ts";
import type { Redact } from "../system/secrets.ts";
import { oneLine } from "../system/text.ts";
import { openNotice } from "./activity.ts";
import type { Allowance } from "./cost.ts";
import { crossedCap, priced } from "./cost.ts";
import { narrator } from "./narrate.ts";
import type { Transcript } from "./transcript.ts";
import { usageFile } from "./usage-file.ts";

const STDERR_KEPT = 2000;
const FIRST_TOOLS_RECORDED = 10;
const LATER_TOOLS_EVERY_MS = 10_000;

interface Hearing {
  role: Role;
  criterion: string;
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
  /** Aborts once the call must end: it has crossed a cap, or its adapter or the core has failed. */
  cut: AbortSignal;
  stderr: Tail;
  /** Throws the core's failure, which had to wait until the agent was gone. */
  throwIfTroubled(): void;
}

/** Shows what the agent is doing. The ledger gets a sample, so that it stays small; the log has every use. */
function toolRecorder(
  { ledger }: Run,
  { role, criterion, redact }: Hearing,
): (tool: { name: string; detail?: string }) => void {
  let [count, recordedAt] = [0, 0];
  return ({ name, detail }) => {
    if (++count > FIRST_TOOLS_RECORDED && Date.now() - recordedAt < LATER_TOOLS_EVERY_MS) return;
    recordedAt = Date.now();
    ledger.record({
      type: "tool",
      role,
      criterion,
      count,
      name: oneLine(name, 60),
      detail: detail && oneLine(redact(detail), 160),
    });
  };
}

export function listenTo(run: Run, hearing: Hearing): AgentListener {
  const { logPath, log, redact, transcript, left, prices } = hearing;
  const [stderr, cut] = [new Tail(STDERR_KEPT), new AbortController()];
  const notice = openNotice(run.paths, logPath, redact);
  const [narrate, showTool] = [narrator(notice.post), toolRecorder(run, hearing)];
  let trouble: unknown;
  function react(event: AgentEvent): void {
    narrate(event);
    if (event.type === "tool") showTool(event);
    if (event.type !== "usage") return;
    const usage = priced(event.usage, prices);
    writeWhole(usageFile(run.paths, logPath), JSON.stringify(usage));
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
      const events = stream === "stdout" ? transcript.line(line) : [];
      if (!events.some(({ type }) => type === "unlogged")) log.line(line);
      heed(events);
    },
    take: (read) => heed(transcript.take(read)),
    cut: cut.signal,
    stderr,
    throwIfTroubled() {
      if (trouble) throw trouble;
    },
    [Symbol.dispose]: notice[Symbol.dispose],
  };
}
