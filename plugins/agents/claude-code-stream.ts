import type { AgentEvent, AgentExit, AgentFailure, AgentRequest, FailureKind, LineReader } from "proofloop/sdk";
import * as v from "valibot";
import { SystemEvent, Turns } from "./claude-code-turns.ts";
import { failed, kindOf, lastWords } from "./support/failures.ts";
import { jsonLine, ToolInput, toolEvent } from "./support/stream.ts";
import { NO_TOKENS, plus, type TokenCount, Tokens, total } from "./support/tokens.ts";

const FAILURES: Record<string, FailureKind> = {
  authentication_failed: "authentication",
  billing_error: "billing",
  rate_limit: "rate-limit",
  server_error: "outage",
};

const count = (fresh: number, read: number, written: number, output: number): TokenCount => ({
  inputTokens: fresh + read + written,
  cacheReadTokens: read,
  cacheWriteTokens: written,
  outputTokens: output,
});

const MessageUsage = v.pipe(
  v.object({
    input_tokens: Tokens,
    cache_read_input_tokens: Tokens,
    cache_creation_input_tokens: Tokens,
    output_tokens: Tokens,
  }),
  v.transform((u) => count(u.input_tokens, u.cache_read_input_tokens, u.cache_creation_input_tokens, u.output_tokens)),
);

const ModelUsage = v.pipe(
  v.object({
    inputTokens: Tokens,
    cacheReadInputTokens: Tokens,
    cacheCreationInputTokens: Tokens,
    outputTokens: Tokens,
  }),
  v.transform((u) => count(u.inputTokens, u.cacheReadInputTokens, u.cacheCreationInputTokens, u.outputTokens)),
);

const Result = v.object({
  type: v.literal("result"),
  is_error: v.boolean(),
  subtype: v.string(),
  result: v.nullish(v.string()),
  errors: v.optional(v.array(v.string())),
  api_error_status: v.nullish(v.number()),
  total_cost_usd: v.optional(v.number()),
  // `usage` leaves subagents out; `modelUsage` has them.
  modelUsage: v.optional(v.record(v.string(), ModelUsage)),
  permission_denials: v.optional(v.array(v.object({ tool_name: v.string(), tool_input: ToolInput })), []),
});

const parse = jsonLine(
  v.variant("type", [
    Result,
    SystemEvent,
    v.object({
      type: v.literal("assistant"),
      error: v.optional(v.string()),
      message: v.object({
        id: v.optional(v.string(), ""),
        usage: v.optional(MessageUsage),
        content: v.array(
          v.object({
            type: v.string(),
            name: v.optional(v.string(), ""),
            input: ToolInput,
            text: v.fallback(v.string(), ""),
          }),
        ),
      }),
    }),
    v.object({
      type: v.literal("stream_event"),
      event: v.object({
        message: v.optional(v.object({ id: v.string(), usage: MessageUsage })),
        delta: v.optional(v.object({ stop_reason: v.nullish(v.string()) })),
        usage: v.optional(MessageUsage),
      }),
    }),
    v.object({
      type: v.literal("rate_limit_event"),
      rate_limit_info: v.object({ status: v.literal("rejected"), resetsAt: v.number() }),
    }),
  ]),
);

/** A message's usage is printed several times as it grows, so each figure counts at its highest. */
function tally(): (id: string, usage: TokenCount) => TokenCount {
  const messages = new Map<string, TokenCount>();
  let sum = NO_TOKENS;
  return (id, usage) => {
    const before = messages.get(id) ?? NO_TOKENS;
    const input = usage.inputTokens > before.inputTokens ? usage : before;
    const after = { ...input, outputTokens: Math.max(usage.outputTokens, before.outputTokens) };
    messages.set(id, after);
    sum = plus(plus(sum, after), before, -1);
    return sum;
  };
}

export function claudeReader({ role }: AgentRequest): LineReader {
  const [add, turns] = [tally(), new Turns()];
  let [streaming, error, finished] = ["", "", false];
  let resetsAt: number | undefined;

  function failureOf(result: v.InferOutput<typeof Result>): AgentFailure | undefined {
    if (result.is_error) {
      const message = result.result || result.errors?.join(" ") || result.subtype;
      const kind = FAILURES[error] ?? (error ? kindOf(result.api_error_status ?? undefined, message) : "other");
      return { kind, message, resetsAt: kind === "rate-limit" ? resetsAt : undefined };
    }
    // Whether a denial held the maker up is the core's to say, which sees what it has changed.
    const denied = result.permission_denials.map(({ tool_name: name, tool_input: input }) =>
      [name, toolEvent(name, input).detail?.slice(0, 120)].filter(Boolean).join(" "),
    );
    if (role !== "maker" || denied.length === 0) return undefined;
    return { kind: "permission", message: `Claude Code denied ${[...new Set(denied)].join("; ")}` };
  }

  function read(line: string): AgentEvent[] {
    const event = parse(line);
    switch (event?.type) {
      case "system":
        return turns.system(event);
      case "stream_event": {
        const { message, delta, usage = message?.usage } = event.event;
        streaming = message?.id ?? streaming;
        const closing = delta?.stop_reason === "end_turn";
        if (!usage) return [{ type: "unlogged" }];
        return [...(message ? [turns.working()] : []), { type: "usage", usage: add(streaming, usage), closing }];
      }
      case "assistant": {
        const { id, usage, content } = event.message;
        const uses = content.filter(({ type }) => type === "tool_use").map(({ name, input }) => toolEvent(name, input));
        error = event.error ?? "";
        const said = content.flatMap(({ text }): AgentEvent[] => (text && !error ? [{ type: "progress", text }] : []));
        const working = turns.working(content.map(({ name }) => name));
        return [working, ...said, ...uses, ...(usage ? [{ type: "usage", usage: add(id, usage) } as const] : [])];
      }
      case "rate_limit_event":
        resetsAt = event.rate_limit_info.resetsAt * 1000;
        return [];
      case "result": {
        finished = true;
        const usage = { ...(event.modelUsage && total(Object.values(event.modelUsage))), usd: event.total_cost_usd };
        const failure = failureOf(event);
        return [
          { type: "usage", usage, closing: true },
          { type: "reply", text: event.is_error ? "" : (event.result ?? "") },
          ...(failure ? [failed(failure)] : []),
          turns.done(),
        ];
      }
      default:
        return [];
    }
  }

  read.end = ({ code, stderr }: AgentExit): AgentEvent[] => {
    if (finished || code === undefined) return [];
    const kind = stderr.includes("root/sudo privileges") ? "permission" : "other";
    return [failed({ kind, message: lastWords(code, stderr) })];
  };
  return read;
}
