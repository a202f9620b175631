// Agents that stay alive after a final result. Shell scripts print the streams of the real CLIs.
import { describe, expect, test } from "bun:test";
import path from "node:path";
import { FIX, Loop, ofType } from "../support/loop.ts";
import { isAlive } from "../support/project.ts";

const say = (...events) => events.map((event) => `printf '%s\\n' '${JSON.stringify(event)}'`).join("\n");
const PASSING = JSON.stringify({ verdict: "pass", evidence: [{ action: "read", observed: "fine" }] });
const HANG = `echo $$ > "$BOX/$PROOFLOOP_ROLE.pid"; while sleep 1; do echo '{"type":"ping"}'; done`;
/** Longer than the grace. */
const PAUSE = "sleep 8";

const system = (subtype, more = {}) => ({ type: "system", subtype, ...more });
const claudeTool = (name) => ({ type: "assistant", message: { content: [{ type: "tool_use", name, input: {} }] } });
const claudeResult = (result) => ({
  type: "result",
  subtype: "success",
  is_error: false,
  result,
  modelUsage: { model: { inputTokens: 70, outputTokens: 9 } },
});
const opencodeTool = { type: "tool_use", part: { tool: "read", state: { input: {} } } };
const opencodeStop = { type: "step_finish", part: { reason: "stop", tokens: { input: 70, output: 9, cache: {} } } };

/** A turn that uses a tool, replies with `text`, and costs 70 tokens of input. */
const TURNS = {
  "claude-code": (text) => say(claudeTool("Read"), claudeResult(text)),
  codex: (text) =>
    say(
      { type: "thread.started", thread_id: "t" },
      { type: "item.completed", item: { id: "1", type: "command_execution", command: "ls" } },
      { type: "item.completed", item: { id: "2", type: "agent_message", text } },
      { type: "turn.completed", usage: { input_tokens: 70, output_tokens: 9 } },
    ),
  gemini: (text) =>
    say(
      { type: "tool_use", tool_name: "read_file", parameters: {} },
      { type: "message", role: "assistant", content: text },
      { type: "result", status: "success", stats: { total_tokens: 79, input_tokens: 70, output_tokens: 9 } },
    ),
  opencode: (text) => say(opencodeTool, { type: "text", part: { text } }, opencodeStop),
};

function loopWith(agent, scripts, budget = {}) {
  const loop = new Loop(scripts);
  const roles = Object.keys(scripts).map((role) => [role, { agent, command: [path.join(loop.box, role)] }]);
  loop.contract({ ...Object.fromEntries(roles), budget: { iterations: 1, iterationTime: "40s", ...budget } });
  return loop;
}

describe.concurrent("an agent that stays alive after its result", () => {
  test.each(Object.keys(TURNS))("is ended, and its reply and usage count: %s", async (agent) => {
    const turn = TURNS[agent];
    const scripts = { maker: `${FIX}\n${turn("Mended.")}\n${HANG}`, checker: `${turn(PASSING)}\n${HANG}` };
    using loop = loopWith(agent, scripts, { iterationTime: "1h" });
    const result = await loop.run();
    const ending = { ended: "exited", exit: 0, usage: { inputTokens: 70, outputTokens: 9 } };
    expect(ofType(result, "call-ended")).toMatchObject([ending, ending]);
    expect([result.json.reason, ofType(result, "attempt")[0].account]).toEqual(["goal-met", "Mended."]);
    expect(["maker", "checker"].filter((role) => isAlive(loop.read(`${loop.box}/${role}.pid`)))).toEqual([]);
  });

  test.each([
    ["claude-code", { ...claudeResult("Broken."), is_error: true }],
    ["codex", { type: "turn.failed", error: { message: "Broken." } }],
    ["gemini", { type: "result", status: "error", error: { message: "Broken." } }],
    ["opencode", { type: "error", error: { name: "UnknownError", data: { message: "Broken." } } }],
  ])("keeps its failure: %s", async (agent, event) => {
    using loop = loopWith(agent, { maker: `${say(event)}\n${HANG}` }, { iterationTime: "1h" });
    const [call] = ofType(await loop.run(), "call-ended");
    expect(call).toMatchObject({ ended: "exited", exit: 1, failure: { message: "Broken." } });
  });

  test("cannot take its result back as it is ended", async () => {
    const lastWords = `bye() {\n${say({ ...claudeResult("Interrupted."), is_error: true })}\nexit 1; }; trap bye TERM`;
    using loop = loopWith("claude-code", { checker: `${lastWords}\n${TURNS["claude-code"](PASSING)}\n${HANG}` });
    expect((await loop.run()).json.reason).toBe("goal-met");
  });

  test("keeps its result if a background task lasts until the deadline", async () => {
    const checker = `${say(system("task_started", { task_id: "server" }))}\n${TURNS["claude-code"](PASSING)}\n${HANG}`;
    using loop = loopWith("claude-code", { checker }, { iterationTime: "7s" });
    expect([(await loop.run()).json.reason, loop.calls("checker")]).toEqual(["goal-met", 1]);
  });

  test("has timed out if it has begun another turn", async () => {
    const maker = `${say(claudeResult("Soon."), system("init"))}\n${HANG}`;
    using loop = loopWith("claude-code", { maker }, { iterationTime: "7s" });
    expect(ofType(await loop.run(), "call-ended")[0].ended).toBe("timeout");
  });
});

test.concurrent.each([
  ["claude-code", "begins another turn", say(claudeResult("Soon."), system("init"))],
  ["claude-code", "has a task", say(system("task_started", { task_id: "a" }), claudeResult("Soon."))],
  [
    "claude-code",
    "has one of two tasks left",
    say(
      system("background_tasks_changed", { tasks: [{ task_id: "a" }, { task_id: "b" }] }),
      claudeResult("Soon."),
      system("task_notification", { task_id: "a" }),
    ),
  ],
  ["claude-code", "has set a timer", say(claudeTool("ScheduleWakeup"), claudeResult("Soon."))],
  ["codex", "begins another turn", `${TURNS.codex("Soon.")}\n${say({ type: "turn.started" })}`],
  ["gemini", "uses a tool", `${TURNS.gemini("Soon.")}\n${say({ type: "tool_use", tool_name: "glob" })}`],
  ["opencode", "goes on from a summary", say(opencodeStop, { type: "text", part: { text: "Continue." } })],
  ["opencode", "has a tool's result to answer", say(opencodeTool, opencodeStop)],
  ["opencode", "compacts its context", say({ type: "error", error: { name: "ContextOverflowError" } })],
])("%s is not cut when it %s", async (agent, _what, opening) => {
  using loop = loopWith(agent, { maker: `${opening}\n${PAUSE}\n${FIX}\n${TURNS[agent]("Mended.")}` });
  expect((await loop.run()).json.reason).toBe("goal-met");
});
