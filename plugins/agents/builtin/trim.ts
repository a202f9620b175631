// Fits a conversation into a model's context. Sizes are in characters. Pure.

import type { Message } from "@earendil-works/pi-ai";
import { cut } from "./output.ts";

/** What is kept of an old result, and the least that is kept of the latest. */
const STUB = 300;

export const DROPPED = "\n\n[Your earliest steps were dropped to fit the context. The files still hold your changes.]";

export const sizeOf = (messages: Message[]): number =>
  messages.reduce((sum, { content }) => sum + JSON.stringify(content).length, 0);

const shortened = (message: Message, limit: number): Message =>
  message.role !== "toolResult" || sizeOf([message]) < limit + STUB
    ? message
    : {
        ...message,
        content: message.content.map((part) =>
          part.type === "text" ? { ...part, text: cut(part.text, limit) } : part,
        ),
      };

/** A model's message stays with the results that answer it. */
function turnsOf(messages: Message[]): Message[][] {
  const turns: Message[][] = [];
  for (const message of messages) {
    const last = turns.at(-1);
    if (last && message.role !== "assistant") last.push(message);
    else turns.push([message]);
  }
  return turns;
}

/** The steps since the prompt, in at most `room`. Old results shrink first, then old turns go, then the latest shrinks. */
export function trimmed(steps: Message[], room: number): Message[] {
  const turns = turnsOf(steps);
  const latest = turns.pop() ?? [];
  let excess = sizeOf(steps) - room;
  const shrunk = turns.map((turn) => {
    const short = excess > 0 ? turn.map((message) => shortened(message, STUB)) : turn;
    excess -= sizeOf(turn) - sizeOf(short);
    return short;
  });
  const kept = shrunk.filter((turn) => {
    if (excess <= 0) return true;
    excess -= sizeOf(turn);
    return false;
  });
  if (excess <= 0) return [...kept.flat(), ...latest];
  for (let limit = room; limit >= STUB; limit = Math.floor(limit / 2)) {
    const short = latest.map((message) => shortened(message, limit));
    if (sizeOf(short) <= room) return short;
  }
  return [];
}
