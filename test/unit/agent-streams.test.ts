import { expect, test } from "bun:test";
import fc from "fast-check";
import { codexFailure } from "../../plugins/agents/codex-failure.ts";
import { agents } from "../../plugins/agents/index.ts";
import { Transcript } from "../../src/agents/transcript.ts";

const REQUEST = { role: "maker", env: { CODEX_HOME: import.meta.dir }, args: [], forbid: [] };
const NAMES = ["claude-code", "codex", "gemini", "opencode"];

function read(adapter, events, code = 0, stderr = "") {
  const transcript = new Transcript(agents.find(({ name }) => name === adapter) ?? adapter, REQUEST);
  for (const event of events) transcript.line(JSON.stringify(event));
  transcript.end({ code, stderr });
  return transcript;
}

const claude = (error, status, result) => [
  { type: "assistant", error, message: { content: [] } },
  { type: "result", subtype: "success", is_error: true, api_error_status: status, result },
];
const codex = (message) => [{ type: "turn.failed", error: { message } }];
const gemini = (message) => [{ type: "result", status: "error", error: { message: `[API Error: ${message}]` } }];
const opencode = (name, data) => [{ type: "error", error: { name, data } }];
const denied = [
  { type: "assistant", message: { content: [{ type: "tool_use", name: "Write", input: {} }] } },
  { type: "result", subtype: "success", is_error: false, permission_denials: [{ tool_name: "Write" }] },
];

test.each([
  ["claude-code", "billing", claude("billing_error", 400, "Credit balance is too low"), 1],
  ["claude-code", "overflow", claude("invalid_request", 400, "Prompt is too long"), 1],
  ["claude-code", "outage", claude("server_error", null, "Connection refused"), 1],
  ["claude-code", "other", claude(undefined, null, "I think your credit balance is too low."), 1],
  ["claude-code", "permission", denied, 0],
  ["codex", "billing", codex("Quota exceeded."), 1],
  ["codex", "rate-limit", codex("exceeded retry limit, last status: 429 Too Many Requests"), 1],
  ["codex", "overflow", codex("Codex ran out of room in the model's context window."), 1],
  ["codex", "outage", codex("unexpected status 502 Bad Gateway"), 1],
  ["codex", "outage", codex("Connection failed: error sending request"), 1],
  ["gemini", "authentication", gemini("API key not valid."), 144],
  ["gemini", "overflow", gemini("The input token count (9) exceeds the maximum"), 144],
  ["gemini", "outage", gemini("The model is overloaded."), 247],
  ["gemini", "authentication", [], 41],
  ["opencode", "overflow", opencode("ContextOverflowError", {}), 1],
  ["opencode", "billing", opencode("APIError", { statusCode: 429, responseBody: "insufficient_quota" }), 1],
  ["opencode", "outage", opencode("APIError", { isRetryable: true }), 1],
])("%s reports %s (%#)", (name, kind, events, code) => {
  expect(read(name, events, code).failure.kind).toBe(kind);
});

test.each(NAMES)("%s says why its program ended early", (name) => {
  expect(read(name, [], 2, "unknown option --x\n").failure).toMatchObject({
    kind: "other",
    message: "unknown option --x",
  });
});

test("Claude Code's denial is named, also after a tool that it allowed", () => {
  const uses = ["Read", "Bash"].map((name) => ({ type: "tool_use", name, input: {} }));
  const result = { ...denied[1], permission_denials: [{ tool_name: "Bash", tool_input: { command: "npm ci" } }] };
  const { failure } = read("claude-code", [{ type: "assistant", message: { content: uses } }, result]);
  expect(failure).toEqual({ kind: "permission", message: "Claude Code denied Bash npm ci" });
});

test.each([
  ["{}\nTokens: 2k sent, 7 received.\nApplied edit to a.js", "{}\n"],
  ["```\n\nTotal usage est:  1 Premium request", "```\n\n"],
  ["{}\nCost: $1\nOn second thoughts:\n{}", undefined],
  ["{}\nThat was only an example.", undefined],
  ["It is done.\nCost: $1", undefined],
])("a command's reply loses only the figures after its closing object: %j", (output, reply) => {
  const transcript = read("command", []);
  for (const line of output.split("\n")) transcript.line(line);
  expect(transcript.reply).toBe(reply ?? `${output}\n`);
});

test("Codex's stated reset is read as local time", () => {
  const { resetsAt } = codexFailure("You’ve hit your usage limit. Try again at Mar 2nd, 2031 5:13 PM.", undefined);
  expect(resetsAt).toBe(new Date(2031, 2, 2, 17, 14).getTime());
});

test.each(NAMES)("no output breaks the reader of %s", (name) => {
  const types = ["result", "assistant", "stream_event", "thread.started", "item.completed", "turn.completed", "error"];
  const keys = fc.constantFrom("message", "event", "item", "usage", "stats", "error", "part", "thread_id", "status");
  const event = fc.tuple(fc.constantFrom(...types), fc.dictionary(keys, fc.jsonValue({ maxDepth: 2 })));
  const events = fc.array(
    fc.oneof(
      fc.jsonValue({ maxDepth: 1 }),
      event.map(([type, rest]) => ({ ...rest, type })),
    ),
  );
  fc.assert(
    fc.property(events, (lines) => !read(name, lines).broken),
    { seed: 5 },
  );
});

const explode = () => {
  throw new Error("boom");
};

test.each([
  ["throws", explode],
  ["returns nothing", () => undefined],
  ["is async", async () => explode()],
  ["invents an event", () => [{ type: "verdict", verdict: "pass" }]],
  ["counts backwards", () => [{ type: "usage", usage: { usd: -1 } }]],
])("a reader that %s is named, and its reply is dropped", (_name, fault) => {
  const reader = () => (line) => (line === "1" ? [{ type: "reply", text: "pass" }] : fault());
  const { reply, broken, failure } = read({ name: "acme", reader }, [1, 2, 1]);
  expect([reply, broken, failure.message]).toEqual(["", true, expect.stringContaining('"acme"')]);
});
