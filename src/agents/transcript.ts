import type { AgentAdapter, AgentEvent, AgentExit, AgentFailure, AgentRequest, LineReader, Usage } from "proofloop/sdk";
import { checkedEvents, checkedReader } from "../host/adapter-output.ts";
import { messageOf } from "../system/errors.ts";
import { Tail } from "../system/log.ts";

const REPLY_LIMIT = 256_000;

/** What an adapter has made of one call so far. Once the adapter has gone wrong, the call has failed and has no reply. */
export class Transcript {
  usage: Usage | undefined;
  failure: AgentFailure | undefined;
  toolCalls = 0;
  leftRunning: string[] = [];
  broken = false;
  private text = new Tail(REPLY_LIMIT);
  private reader: LineReader | undefined;
  private readonly name: string;

  constructor(adapter: AgentAdapter, request: AgentRequest) {
    this.name = adapter.name;
    this.take(() => {
      if (!adapter.converse) this.reader = checkedReader(adapter.reader?.(request));
      return [];
    });
  }

  get reply(): string {
    return this.broken ? "" : this.text.text();
  }

  line(line: string): AgentEvent[] {
    return this.take(() => (this.reader ? this.reader(line) : []));
  }

  end(exit: AgentExit): AgentEvent[] {
    return this.take(() => (this.reader?.end ? this.reader.end(exit) : []));
  }

  /** Checks and applies the events that `read` gives. If it throws, the adapter has gone wrong. */
  take(read: () => unknown): AgentEvent[] {
    if (this.broken) return [];
    try {
      const events = checkedEvents(read());
      for (const event of events) this.apply(event);
      return events;
    } catch (error) {
      this.broken = true;
      this.failure = { kind: "other", message: `The adapter "${this.name}" is faulty: ${messageOf(error)}` };
      return [];
    }
  }

  private apply(event: AgentEvent): void {
    if (event.type === "reply") this.text = new Tail(REPLY_LIMIT);
    if (event.type === "reply" || event.type === "text") this.text.add(event.text);
    if (event.type === "tool") this.toolCalls++;
    if (event.type === "left-running") this.leftRunning.push(...event.programs);
    if (event.type === "usage") this.usage = event.usage;
    if (event.type === "failure") this.failure = event.failure;
  }
}
