import type { RequestError, SessionUpdate } from "@agentclientprotocol/sdk";
import type { AgentEvent, AgentFailure } from "proofloop/sdk";
import { kindOf } from "./support/failures.ts";

const AUTHENTICATION_REQUIRED = -32000;

/** Tokens are left unknown: some agents give those of the whole turn, and some only those of its last step. */
export function eventsOf(update: SessionUpdate): AgentEvent[] {
  if (update.sessionUpdate === "agent_message_chunk" && update.content.type === "text") {
    return [{ type: "text", text: update.content.text }];
  }
  if (update.sessionUpdate === "tool_call") {
    // Only what is said after the last tool is the reply.
    return [
      { type: "reply", text: "" },
      { type: "tool", name: update.kind ?? "other", detail: update.title },
    ];
  }
  const cost = update.sessionUpdate === "usage_update" ? update.cost : undefined;
  return cost?.currency === "USD" ? [{ type: "usage", usage: { usd: cost.amount } }] : [];
}

/** The protocol has a code for authentication alone. Some agents put the HTTP status in its place. */
export function failureOf({ code, message, data }: RequestError): AgentFailure {
  const text = data === undefined ? message : `${message} ${JSON.stringify(data)}`;
  return { kind: code === AUTHENTICATION_REQUIRED ? "authentication" : kindOf(code, text), message: text };
}
