import { expect, test } from "bun:test";
import path from "node:path";
import { standingOf } from "../../src/triggers/sessions/standing.ts";
import { activityIn } from "../../src/triggers/sessions/transcript.ts";
import { Project } from "../support/project.ts";

const activity = { startedAt: 10_000, asked: false, toolRuns: [{ from: 20_000, to: 21_000 }] };

test.each([
  ["its tool wrote a changed file", {}, "worker"],
  ["someone else wrote the changed file", { changedAt: [15_000] }, "bystander"],
  ["it was asked, and changed nothing", { changedAt: [], activity: { ...activity, asked: true } }, "worker"],
  ["it used a tool in a folder without git", { changedAt: undefined }, "worker"],
  ["the held session was heard of after it began", { rivalHeardAt: 11_000 }, "second"],
  ["the held session fell silent before it began", { rivalHeardAt: 9000 }, "worker"],
  ["the held session has been silent for too long", { rivalHeardAt: 11_000, lapsedBefore: 12_000 }, "worker"],
  ["it has no transcript", { activity: undefined, changedAt: [] }, "worker"],
  ["it has no transcript, and another is held", { activity: undefined, rivalHeardAt: 9000 }, "second"],
])("a session's standing if %s", (_, evidence, standing) => {
  expect(standingOf({ activity, changedAt: [20_500], lapsedBefore: 0, ...evidence })).toBe(standing);
});

function read(...rows) {
  const text = rows.map((row, index) => `${JSON.stringify({ timestamp: new Date(index * 1000), ...row })}\n`).join("");
  using project = new Project({ transcript: `not JSON\n${text}` }, { git: false });
  return activityIn(path.join(project.dir, "transcript"));
}

const claude = (type, content) => ({ type, message: { content } });
const codex = (payload) => ({ type: "response_item", payload });
const codexUser = (text) => codex({ type: "message", role: "user", content: [{ type: "input_text", text }] });

test("both agents' transcripts give the times of their tools, and an unknown one gives nothing", () => {
  const wanted = { startedAt: 0, asked: false, toolRuns: [{ from: 1000, to: 2000 }] };
  const [use, result] = [
    { type: "tool_use", id: "1", input: {} },
    { type: "tool_result", tool_use_id: "1", content: "Run proofloop" },
  ];
  expect(read(claude("user", "Why?"), claude("assistant", [use]), claude("user", [result]))).toEqual(wanted);
  const calls = ["function_call", "function_call_output"].map((type) => codex({ type, call_id: "1" }));
  expect(read(codexUser("Why?"), ...calls)).toEqual(wanted);
  expect([read({ type: "other" }), activityIn("/no/such/file")]).toEqual([undefined, undefined]);
});

test.each([
  ["Use Proofloop.", true],
  ["<command-name>/proofloop</command-name>", true],
  ["Work on loop-contract.md", true],
  ["What does proofloop status say?", false],
  ["<cwd>/home/me/proofloop</cwd>", false],
  ["# AGENTS.md instructions\nWe use Proofloop here.", false],
])("%j asks for the loop: %p", (text, asked) => {
  expect([read(claude("user", text)).asked, read(codexUser(text)).asked]).toEqual([asked, asked]);
});
