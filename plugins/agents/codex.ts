import {
  type AgentAdapter,
  type AgentEvent,
  type AgentExit,
  type AgentRequest,
  defineAgent,
  type LineReader,
} from "proofloop/sdk";
import * as v from "valibot";
import { codexFailure } from "./codex-failure.ts";
import { SANDBOX_FLAGS, sandboxOf } from "./codex-sandbox.ts";
import { CodexUsage, codexHome, SessionLogs } from "./codex-sessions.ts";
import { trustFlags } from "./codex-trust.ts";

import { failed, lastWords } from "./support/failures.ts";

import { jsonLine } from "./support/stream.ts";

const NOT_TOOLS = ["agent_message", "reasoning", "error", "todo_list"];

const Word = v.fallback(v.optional(v.string()), undefined);
const Item = v.object({
  id: v.string(),
  type: v.string(),
  text: Word,
  command: Word,
  tool: Word,
  query: Word,
  changes: v.optional(v.array(v.object({ path: v.string() }))),
});

const parse = jsonLine(
  v.variant("type", [
    v.object({ type: v.literal("thread.started"), thread_id: v.string() }),
    v.object({ type: v.picklist(["item.started", "item.completed"]), item: Item }),
    v.object({ type: v.literal("turn.started") }),
    v.object({ type: v.literal("turn.completed"), usage: v.optional(CodexUsage) }),
    v.object({ type: v.literal("turn.failed"), error: v.object({ message: v.string() }) }),
  ]),
);

function reader({ env }: AgentRequest): LineReader {
  const seen = new Set<string>();
  let logs: SessionLogs | undefined;
  let outcome: { error?: string } | undefined;

  function usage(closing: boolean): AgentEvent[] {
    const usage = logs?.usage();
    return usage ? [{ type: "usage", usage, closing }] : [];
  }

  function itemEvents({
    id,
    type,
    text = "",
    command,
    tool,
    query,
    changes,
  }: v.InferOutput<typeof Item>): AgentEvent[] {
    if (type === "agent_message") return [{ type: "reply", text }];
    if (NOT_TOOLS.includes(type) || seen.has(id)) return usage(false);
    seen.add(id);
    const detail = command ?? tool ?? query ?? changes?.map(({ path }) => path).join(", ");
    return [{ type: "tool", name: type, detail }, ...usage(false)];
  }

  function read(line: string): AgentEvent[] {
    const event = parse(line);
    if (!event) return [];
    if ("item" in event) return itemEvents(event.item);
    if (event.type === "thread.started") logs = new SessionLogs(event.thread_id, env);
    if (event.type === "thread.started" || event.type === "turn.started") return [{ type: "working" }];
    outcome = { error: event.type === "turn.failed" ? event.error.message : undefined };
    if (event.type === "turn.failed") return [{ type: "done" }];
    if (event.usage) logs?.settle(event.usage);
    return [...usage(true), { type: "done" }];
  }

  read.end = ({ code, stderr }: AgentExit): AgentEvent[] => {
    const spent = usage(true);
    const error = outcome || code === undefined ? outcome?.error : lastWords(code, stderr);
    return error === undefined ? spent : [...spent, failed(codexFailure(error, logs?.resetsAt))];
  };
  return read;
}

export const codex: AgentAdapter = defineAgent({
  name: "codex",
  program: "codex",
  abilities: {
    usd: false,
    tokens: true,
    liveUsage: true,
    ownBudget: false,
    toolActivity: true,
    readOnlyChecker: true,
    forbid: false,
  },
  permissionFlags: SANDBOX_FLAGS,
  launch(request) {
    const { command = ["codex"], role, model, env, prompt } = request;
    const { flags, sandbox } = sandboxOf(request);
    return {
      command: [
        ...command,
        ...["exec", "--json", "--skip-git-repo-check"],
        // Otherwise it waits for ever for a server that is down.
        ...["-c", "features.unbounded_connection_retries=false"],
        ...flags,
        // An automatic reviewer in the user's settings could approve a write that the sandbox refuses.
        ...(role === "checker" ? ["-c", "approval_policy=never"] : []),
        ...trustFlags(request),
        ...(model ? ["--model", model] : []),
      ],
      stdin: prompt,
      state: [codexHome(env)],
      sandbox,
    };
  },
  reader,
});
