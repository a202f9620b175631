// A conversation with a model, which outlasts short faults and stays within the model's context.

import type { AssistantMessage, Context, Message, Tool, ToolCall } from "@earendil-works/pi-ai";
import { type Fault, failureOf, mayBeUnknownModel, persist, tooSmall } from "./faults.ts";
import { modelsAt } from "./http.ts";
import { Meter } from "./meter.ts";
import { complete } from "./request.ts";
import { type Emit, Failure, type Task } from "./task.ts";
import { FIRST_TERMS, relaxed } from "./terms.ts";
import { DROPPED, sizeOf, trimmed } from "./trim.ts";

/** Sizes in characters. Servers do not agree on how to tell their context's size, so the room shrinks at each overflow. */
const ROOM = { atFirst: 400_000, least: 400 };
const OUTPUT = { least: 1000, most: 24_000 };
/** A trim goes well below the room, so that the server's cache serves many turns before the next. */
const TRIM_TO = 0.6;

const MOST_WIPES = 3;

export const textOf = ({ content }: AssistantMessage): string =>
  content.flatMap((part) => (part.type === "text" ? part.text : [])).join("");

export class Chat {
  readonly meter: Meter;
  /** All that followed the prompt. */
  private steps: Message[] = [];
  private room = ROOM.atFirst;
  private hasDropped = false;
  /** How often in a row not even the latest step has fitted. */
  private wipes = 0;
  private replies = 0;
  private terms = FIRST_TERMS;
  private readonly task: Task & { model: string };
  private readonly opening: Omit<Context, "messages">;

  constructor(task: Task & { model: string }, systemPrompt: string, tools: Tool[], emit: Emit) {
    this.task = task;
    this.opening = { systemPrompt, tools };
    this.meter = new Meter(emit, task.remainingTokens);
  }

  /** The most characters that one result of a tool may have. */
  outputLimit(): number {
    return Math.floor(Math.min(OUTPUT.most, Math.max(OUTPUT.least, this.room / 3)));
  }

  addResult({ id, name }: ToolCall, text: string, isError: boolean): void {
    const content = [{ type: "text" as const, text }];
    this.steps.push({ role: "toolResult", toolCallId: id, toolName: name, content, isError, timestamp: 0 });
  }

  addPrompt(content: string): void {
    this.steps.push({ role: "user", content, timestamp: 0 });
  }

  /** The model's next message. With a `schema` that is its last, held to the schema if the server can do that. */
  async ask(schema?: object): Promise<AssistantMessage> {
    const { task } = this;
    for (let tries = 0, constraint = schema; ; ) {
      const { message, fault } = await this.request(schema !== undefined, constraint);
      if (!fault) return this.keep(message);
      const terms = relaxed(this.terms, fault, task.endpoint.api);
      if (terms) {
        this.terms = terms;
        continue;
      }
      const offered = mayBeUnknownModel(fault) ? await modelsAt(task.endpoint) : [];
      const failure = failureOf(fault, task, Array.isArray(offered) ? offered : []);
      if (failure.kind === "overflow") {
        if (!this.shrink()) throw new Failure({ ...failure, kind: "setup" });
      } else if (constraint && fault.status && failure.kind !== "rate-limit") constraint = undefined;
      else await persist(failure, task, { tries: tries++, isUnderWay: this.replies > 0 });
    }
  }

  private async request(isClosing: boolean, schema?: object): Promise<{ message: AssistantMessage; fault?: Fault }> {
    const { meter, task } = this;
    meter.requireTokens();
    if (sizeOf(this.steps) > this.room) this.trim(this.room * TRIM_TO);
    const prompt: Message = { role: "user", content: task.prompt + (this.hasDropped ? DROPPED : ""), timestamp: 0 };
    const context = { ...this.opening, messages: [prompt, ...this.steps] };
    const sizes = { sent: JSON.stringify(this.opening).length + sizeOf(context.messages), received: 0 };
    const onPiece = (characters: number): void => {
      sizes.received += characters;
      meter.streaming(sizes);
    };
    const result = await complete({ ...task, terms: this.terms, context, isClosing, schema, onPiece });
    meter.ended(result.message, sizes);
    return result;
  }

  private keep(message: AssistantMessage): AssistantMessage {
    this.replies++;
    // Some servers give a call no id, and then refuse a result without one.
    for (const [index, part] of message.content.entries())
      if (part.type === "toolCall") part.id ||= `call_${this.replies}_${index}`;
    this.steps.push(message);
    return message;
  }

  /** False if there is nothing left to give up. */
  private shrink(): boolean {
    this.room = Math.min(this.room, sizeOf(this.steps)) * 0.75;
    if (this.room < ROOM.least) return false;
    this.trim(this.room * TRIM_TO);
    // There is room for a longer reply again.
    this.terms = { ...this.terms, replyTokens: FIRST_TERMS.replyTokens };
    return true;
  }

  private trim(size: number): void {
    const steps = trimmed(this.steps, size);
    this.hasDropped ||= steps.length < this.steps.length;
    this.wipes = steps.length === 0 ? this.wipes + 1 : 0;
    this.steps = steps;
    if (this.wipes >= MOST_WIPES) throw new Failure({ kind: "setup", message: tooSmall(this.task.endpoint) });
  }
}
