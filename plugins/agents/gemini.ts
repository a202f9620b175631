import { join } from "node:path";
import {
  type AgentAdapter,
  type AgentEvent,
  type AgentExit,
  type AgentFailure,
  type AgentRequest,
  defineAgent,
  type FailureKind,
  type LineReader,
} from "proofloop/sdk";
import { stringify } from "smol-toml";
import * as v from "valibot";
import { addingPolicy } from "./gemini-policies.ts";
import { trustVariables } from "./gemini-trust.ts";
import { type Access, accessOf } from "./support/access.ts";
import { failed, inSeconds, kindOf, lastWords } from "./support/failures.ts";
import { hasFlag, literal } from "./support/launch.ts";
import { jsonLine, ToolInput, toolEvent } from "./support/stream.ts";
import { Tokens } from "./support/tokens.ts";
import { homeOf } from "./support/trust.ts";

const APPROVAL_FLAGS = ["--approval-mode", "--yolo", "-y"];

// The "plan" mode is not read-only: the model may leave it, and that is approved automatically.
const READ_ONLY = [
  { toolName: "*", decision: "deny", priority: 900 },
  { toolName: ["read_file", "list_directory", "glob", "grep_search"], decision: "allow", priority: 950 },
];

const denying = (commands: string[]): object[] => [
  { toolName: "run_shell_command", commandPrefix: commands, decision: "deny", priority: 999 },
];

const NO_MCP = { toolName: "*", mcpName: "*", decision: "deny", priority: 999 };

interface Policy {
  mode: string;
  flags(file: string, request: AgentRequest): string[];
  rules(forbid: string[]): object[];
}

// An agent that runs commands must keep the user's own policies. One that only reads must not gain by them.
const POLICIES: Record<Access, Policy> = {
  work: { mode: "yolo", flags: addingPolicy, rules: denying },
  run: { mode: "yolo", flags: addingPolicy, rules: (forbid) => [...denying(forbid), NO_MCP] },
  read: { mode: "default", flags: (file) => ["--policy", file], rules: () => READ_ONLY },
};

const MENTION = /(?<!\\)@/g;

const parse = jsonLine(
  v.variant("type", [
    v.object({ type: v.literal("message"), role: v.string(), content: v.string() }),
    v.object({ type: v.literal("tool_use"), tool_name: v.string(), parameters: ToolInput }),
    v.object({
      type: v.literal("result"),
      status: v.string(),
      error: v.optional(v.object({ message: v.string() })),
      stats: v.optional(
        v.object({ total_tokens: Tokens, input_tokens: Tokens, output_tokens: Tokens, cached: Tokens }),
      ),
    }),
  ]),
);

const OWN_EXITS: Record<number, FailureKind> = { 41: "authentication", 44: "permission", 55: "permission" };
const STATUSES = [400, 401, 402, 403, 408, 413, 429, 500, 502, 503, 504];

/** After an API's error the exit code is its HTTP status, modulo 256. */
function failureOf(code: number | undefined, message: string): AgentFailure {
  const status = STATUSES.find((candidate) => candidate % 256 === code);
  const unreachable = !status && /^\[API Error: (?:terminated|[^\]]{0,100}fetch failed)/.test(message);
  const kind = OWN_EXITS[code ?? 0] ?? (unreachable ? "outage" : kindOf(status, message));
  const wait = message.match(/retry (?:after|in) ([\d.]{1,20})s/i)?.[1];
  return { kind, message, resetsAt: kind === "rate-limit" ? inSeconds(Number(wait)) : undefined };
}

function reader(): LineReader {
  let outcome: { error?: string } | undefined;
  function read(line: string): AgentEvent[] {
    const event = parse(line);
    if (!event) return [];
    if (event.type === "message")
      return [event.role === "assistant" ? { type: "text", text: event.content } : { type: "unlogged" }];
    if (event.type === "tool_use") return [toolEvent(event.tool_name, event.parameters), { type: "reply", text: "" }];
    outcome = { error: event.status === "success" ? undefined : (event.error?.message ?? event.status) };
    if (!event.stats) return [{ type: "done" }];
    const { total_tokens: all, input_tokens: inputTokens, output_tokens: spoken, cached } = event.stats;
    // Thinking shows only in the total.
    const usage = { inputTokens, cacheReadTokens: cached, outputTokens: Math.max(spoken, all - inputTokens) };
    return [{ type: "usage", usage, closing: true }, { type: "done" }];
  }
  read.end = ({ code, stderr }: AgentExit): AgentEvent[] => {
    const error = outcome || code === undefined ? outcome?.error : lastWords(code, stderr);
    return error === undefined ? [] : [failed(failureOf(code, error))];
  };
  return read;
}

export const gemini: AgentAdapter = defineAgent({
  name: "gemini",
  program: "gemini",
  abilities: {
    usd: false,
    tokens: true,
    liveUsage: false,
    ownBudget: false,
    toolActivity: true,
    readOnlyChecker: true,
    forbid: true,
  },
  permissionFlags: ["--policy", "--admin-policy"],
  launch(request) {
    const { command = ["gemini"], model, args, forbid, scratch, prompt } = request;
    const { mode, flags, rules } = POLICIES[accessOf(request)];
    return {
      command: [
        ...command,
        ...["--output-format", "stream-json", "--skip-trust"],
        ...(hasFlag(args, ...APPROVAL_FLAGS) ? [] : ["--approval-mode", mode]),
        ...flags(join(scratch, "policy.toml"), request),
        ...(model ? ["--model", model] : []),
      ],
      env: trustVariables(request),
      files: { "policy.toml": stringify({ rule: rules(forbid) }) },
      stdin: literal(prompt, MENTION),
      state: [join(request.env.GEMINI_CLI_HOME || homeOf(request.env), ".gemini")],
    };
  },
  reader,
});
