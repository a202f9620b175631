import type { AgentEvent, AgentExit, AgentFailure, FailureKind, LineReader } from "proofloop/sdk";
import * as v from "valibot";
import { failed, inSeconds, kindOf, lastWords } from "./support/failures.ts";
import { jsonLine, ToolInput, toolEvent } from "./support/stream.ts";
import { NO_TOKENS, plus, Tokens } from "./support/tokens.ts";

const Failure = v.object({
  name: v.string(),
  data: v.optional(
    v.object({
      message: v.optional(v.string()),
      statusCode: v.optional(v.number()),
      isRetryable: v.optional(v.boolean()),
      responseHeaders: v.optional(v.record(v.string(), v.string())),
      responseBody: v.optional(v.string()),
    }),
    {},
  ),
});

const parse = jsonLine(
  v.variant("type", [
    v.object({ type: v.literal("step_start") }),
    v.object({ type: v.literal("text"), part: v.object({ text: v.string() }) }),
    v.object({
      type: v.literal("tool_use"),
      part: v.object({ tool: v.string(), state: v.object({ input: ToolInput }) }),
    }),
    v.object({
      type: v.literal("step_finish"),
      part: v.object({
        reason: v.optional(v.string()),
        cost: Tokens,
        tokens: v.object({
          input: Tokens,
          output: Tokens,
          reasoning: Tokens,
          cache: v.object({ read: Tokens, write: Tokens }),
        }),
      }),
    }),
    v.object({ type: v.literal("error"), error: Failure }),
  ]),
);

const NAMED: Record<string, FailureKind> = { ContextOverflowError: "overflow", ProviderAuthError: "authentication" };

function failureOf({ name, data }: v.InferOutput<typeof Failure>): AgentFailure {
  const { message = name, statusCode, isRetryable, responseHeaders, responseBody = "" } = data;
  const kind =
    NAMED[name] ?? (isRetryable && !statusCode ? "outage" : kindOf(statusCode, `${message} ${responseBody}`));
  const wait = kind === "rate-limit" ? responseHeaders?.["retry-after"] : undefined;
  return { kind, message, resetsAt: wait ? (inSeconds(Number(wait)) ?? (Date.parse(wait) || undefined)) : undefined };
}

export function opencodeReader(): LineReader {
  let [tokens, usd, explained] = [NO_TOKENS, 0, false];
  let latest: string | undefined;
  function read(line: string): AgentEvent[] {
    const event = parse(line);
    const previous = latest;
    latest = event?.type ?? latest;
    switch (event?.type) {
      case "step_start":
        return [{ type: "reply", text: "" }];
      case "text":
        return [{ type: "text", text: `${event.part.text}\n` }];
      case "tool_use":
        return [toolEvent(event.part.tool, event.part.state.input)];
      case "step_finish": {
        const { input, output, reasoning, cache } = event.part.tokens;
        tokens = plus(tokens, {
          inputTokens: input + cache.read + cache.write,
          cacheReadTokens: cache.read,
          cacheWriteTokens: cache.write,
          outputTokens: output + reasoning,
        });
        usd += event.part.cost;
        const closing = event.part.reason === "stop";
        return [
          // A model whose price opencode does not know costs 0.
          { type: "usage", usage: { ...tokens, usd: usd || undefined }, closing },
          // Some providers say "stop" after a tool call too, and the tool's result is then still to be answered.
          closing ? { type: "done", pending: previous === "tool_use" } : { type: "working" },
        ];
      }
      case "error": {
        explained = true;
        const failure = failureOf(event.error);
        // After an overflow it compacts its context and carries on.
        return [failed(failure), { type: failure.kind === "overflow" ? "working" : "done" }];
      }
      default:
        return [];
    }
  }
  read.end = ({ code, stderr }: AgentExit): AgentEvent[] =>
    code && !explained ? [failed({ kind: "other", message: lastWords(code, stderr) })] : [];
  return read;
}
