// The agent's process: it asks the model, runs the tools that the model calls, and asks again.

import type { AssistantMessage, ToolCall } from "@earendil-works/pi-ai";
import type { AgentHost } from "proofloop/sdk";
import { failed } from "../support/failures.ts";
import { toolEvent } from "../support/stream.ts";
import { Chat, textOf } from "./chat.ts";
import { closingRequest, endsIn } from "./closing.ts";
import { onlyModel } from "./http.ts";
import { instructionsFor } from "./instructions.ts";
import { slipIn } from "./slips.ts";
import { type Emit, Failure, type Task } from "./task.ts";
import { toolsFor, useTool } from "./tools.ts";

/** How often in a row the same calls may give the same results before the model is told, and before its turn ends. */
const REPEATS = { noted: 3, most: 20 };
const REPEATED = "\n[You have done this before, with the same result. Do something else, or give your reply.]";

const callsIn = ({ content }: AssistantMessage): ToolCall[] => content.filter((part) => part.type === "toolCall");

/** Returns the model's last words, once it calls no more tools. */
async function work(chat: Chat, task: Task, host: AgentHost, emit: Emit): Promise<string> {
  for (let [previous, repeats, wasReminded] = ["", 0, false]; ; ) {
    const message = await chat.ask();
    const [calls, text] = [callsIn(message), textOf(message)];
    if (calls.length === 0) {
      const slip = slipIn(text, message.stopReason === "length", task);
      const cause = wasReminded && !previous && task.access === "work" && slip?.cause;
      if (cause) throw new Failure({ kind: "setup", message: cause });
      if (!slip || wasReminded) return text;
      wasReminded = true;
      chat.addPrompt(slip.reminder);
      continue;
    }
    wasReminded = false;
    if (text.trim()) emit({ type: "progress", text });
    const turn: unknown[] = [];
    for (const call of calls) {
      chat.meter.requireTokens();
      const result = await useTool(call, {
        ...task,
        host,
        limit: chat.outputLimit(),
        isCutOff: message.stopReason === "length" && call === calls.at(-1),
        onStart: () => emit(toolEvent(call.name, call.arguments)),
        onLeftRunning: (programs) => emit({ type: "left-running", programs }),
      });
      host.print(result.text.replace(/^/gm, "  "));
      chat.addResult(call, result.text + (repeats >= REPEATS.noted ? REPEATED : ""), result.isError);
      turn.push(call.name, call.arguments, result.text);
    }
    [previous, repeats] = [JSON.stringify(turn), JSON.stringify(turn) === previous ? repeats + 1 : 1];
    if (repeats >= REPEATS.most) return `The model was stopped, because it made the same call ${repeats} times.`;
  }
}

async function reply(chat: Chat, task: Task, host: AgentHost, emit: Emit): Promise<string> {
  const [words, schema] = [await work(chat, task, host, emit), task.replySchema];
  if (!schema || endsIn(words, schema)) return words;
  if (words.trim()) emit({ type: "progress", text: words });
  chat.addPrompt(closingRequest(schema));
  const closing = textOf(await chat.ask(schema));
  return endsIn(closing, schema) ? closing : words;
}

export async function main(host: AgentHost): Promise<void> {
  const task: Task = JSON.parse(host.input);
  const emit: Emit = (event) => host.print(JSON.stringify(event));
  let chat: Chat | undefined;
  try {
    const model = task.model ?? (await onlyModel(task));
    chat = new Chat({ ...task, model }, instructionsFor(task), toolsFor(task.access), emit);
    if (task.probe === "tools") for (const { name } of callsIn(await chat.ask())) emit({ type: "tool", name });
    emit({ type: "reply", text: task.probe ? model : await reply(chat, task, host, emit) });
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    emit(failed(error.failure));
  }
  chat?.meter.close();
  emit({ type: "done" });
}
