import { type AgentAdapter, type AgentEvent, defineAgent, type FailureKind, type Role } from "proofloop/sdk";
import * as v from "valibot";

const ROLE_FLAGS: Record<Role, string[]> = {
  maker: ["--permission-mode", "acceptEdits", "--allowedTools", "Bash"],
  // Only the list of tools holds against allow rules in the user's settings; "plan" and "dontAsk" alone do not.
  checker: ["--permission-mode", "dontAsk", "--tools", "Read,Grep,Glob", "--strict-mcp-config"],
};

const FAILURES: Record<string, FailureKind> = {
  authentication_failed: "authentication",
  billing_error: "billing",
  rate_limit: "rate-limit",
  server_error: "outage",
};

const Assistant = v.object({
  type: v.literal("assistant"),
  error: v.optional(v.string()),
  message: v.object({ content: v.array(v.object({ type: v.string(), name: v.optional(v.string()) })) }),
});

const Result = v.object({
  type: v.literal("result"),
  is_error: v.boolean(),
  subtype: v.string(),
  result: v.optional(v.string()),
  total_cost_usd: v.number(),
  // `usage` leaves subagents out; `modelUsage` has them.
  modelUsage: v.record(
    v.string(),
    v.object({
      inputTokens: v.number(),
      outputTokens: v.number(),
      cacheReadInputTokens: v.number(),
      cacheCreationInputTokens: v.number(),
    }),
  ),
});

const Line = v.pipe(v.string(), v.parseJson(), v.variant("type", [Assistant, Result]));

function closingEvents(result: v.InferOutput<typeof Result>, error: string | undefined): AgentEvent[] {
  const usage = { inputTokens: 0, outputTokens: 0, usd: result.total_cost_usd };
  for (const model of Object.values(result.modelUsage)) {
    usage.inputTokens += model.inputTokens + model.cacheReadInputTokens + model.cacheCreationInputTokens;
    usage.outputTokens += model.outputTokens;
  }
  const failure = { kind: FAILURES[error ?? ""] ?? "other", message: result.result ?? result.subtype };
  return [
    { type: "usage", usage },
    result.is_error ? { type: "failure", failure } : { type: "reply", text: result.result ?? "" },
  ];
}

export const claudeCode: AgentAdapter = defineAgent({
  name: "claude-code",
  program: "claude",
  abilities: { usd: true, tokens: true, ownBudget: true, toolActivity: true, readOnlyChecker: true, forbid: true },
  launch: ({ command = ["claude"], role, model, forbid, remainingUsd, prompt }) => ({
    command: [
      ...command,
      ...["-p", "--output-format", "stream-json", "--verbose", ...ROLE_FLAGS[role]],
      ...(model ? ["--model", model] : []),
      ...(remainingUsd === undefined ? [] : ["--max-budget-usd", String(remainingUsd)]),
      ...forbid.flatMap((forbidden) => ["--disallowedTools", `Bash(${forbidden}:*)`]),
    ],
    stdin: prompt,
  }),
  reader() {
    let error: string | undefined;
    return (line) => {
      const { success, output: event } = v.safeParse(Line, line);
      if (!success) return [];
      if (event.type === "result") return closingEvents(event, error);
      error = event.error;
      return event.message.content.flatMap(({ type, name }): AgentEvent[] =>
        type === "tool_use" && name ? [{ type: "tool", name }] : [],
      );
    };
  },
});
