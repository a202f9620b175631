// The core's side of an agent call. Shell scripts print the streams of the real CLIs, which test/agents runs.
import { describe, expect, test } from "bun:test";
import path from "node:path";
import { FIX, Loop, ofType, PASS, spend, WANDER } from "../support/loop.ts";
import { isAlive, until, writeFiles } from "../support/project.ts";

const say = (...events) => events.map((event) => `echo '${JSON.stringify(event)}'`).join("\n");
const tokens = { input: 100, output: 8, reasoning: 2, cache: { read: 40, write: 20 } };
const step = (cost, reason = "tool-calls") => ({ type: "step_finish", part: { reason, cost, tokens } });
const tool = (command) => ({ type: "tool_use", part: { tool: "bash", state: { input: { command } } } });
const apiError = (statusCode, data = {}) =>
  `${say({ type: "error", error: { name: "APIError", data: { message: "No.", statusCode, ...data } } })}; exit 1`;
const passing = { verdict: "pass", evidence: [{ action: "read", observed: "fine" }] };
const HANG = `echo $$ > "$BOX/pid"; sleep 300`;

/** A loop whose `role` is a script behind the adapter `agent`. Its fallback, if asked for, is the script `spare`. */
function loopWith(role, body, { agent = "opencode", spare = "", budget = {}, ...settings } = {}) {
  const loop = new Loop({
    checker: `${spend({ usd: 0.01, inputTokens: 1 })}; ${PASS}`,
    maker: `${FIX}; ${spend({ usd: 0.01 })}`,
  });
  loop.script({ [role]: body, spare });
  const fallback = spare ? { agent: "command", command: [path.join(loop.box, "spare")] } : undefined;
  loop.contract({
    [role]: { agent, command: [path.join(loop.box, role)], fallback, ...settings },
    budget: { iterations: 3, ...budget },
  });
  return loop;
}

describe("dollars", () => {
  const prices = { input: 1000, output: 5000, cacheRead: 100 };
  test.each([
    ["are the agent's own figure first", 0.5, prices, 0.5],
    ["come from prices next, each kind of token at its own", 0, prices, 0.174],
    ["are otherwise unknown, not zero", 0, undefined, undefined],
  ])("%s", async (_name, cost, prices, usd) => {
    using loop = loopWith("maker", `${FIX}; ${say(step(cost, "stop"))}`, { prices });
    const [{ usage }] = ofType(await loop.run(), "call-ended");
    expect(usage).toEqual({ inputTokens: 160, cacheReadTokens: 40, cacheWriteTokens: 20, outputTokens: 10, usd });
  });

  test("from a server that counts no tokens are unknown, whatever the prices", async () => {
    const uncounted = { type: "step_finish", part: { cost: 0, tokens: { input: 0, output: 0, cache: {} } } };
    using loop = loopWith("maker", `${WANDER}; ${say(uncounted)}`, { prices, budget: { usd: 1 } });
    expect([(await loop.run()).json.reason, loop.calls("maker")]).toEqual(["needs-human", 1]);
  });
});

describe("a cap", () => {
  test.each(["maker", "checker"])("that the %s cannot support says so before any call", async (role) => {
    using loop = loopWith(role, FIX, { agent: "codex", budget: { usd: 1 } });
    expect((await loop.proofloop("run", "--dry-run")).stdout).toContain("budget.usd cannot be enforced");
    const result = await loop.run();
    expect([result.code, loop.calls("maker"), (await loop.status()).iterations]).toEqual([12, 0, 0]);
    expect(result.json.detail).toContain(`codex (${role}) reports no cost`);
  });

  test.each([
    ["maker", { usd: 1 }, "usd"],
    ["maker", { tokens: 300 }, "tokens"],
    ["checker", { usd: 1 }, "usd"],
  ])("ends the %s's call once its usage crosses %j", async (role, budget, cutBy) => {
    using loop = loopWith(role, `echo $$ > "$BOX/pid"; ${say(step(0.6), step(0.6))}; sleep 20`, { budget });
    const result = await loop.run();
    expect(ofType(result, "call-ended").at(-1)).toMatchObject({ ended: "aborted", cutBy, usage: { usd: 1.2 } });
    expect([result.json.reason, ofType(result, "verdict-void"), isAlive(loop.read(`${loop.box}/pid`))]).toEqual([
      "budget",
      [],
      false,
    ]);
  });

  test("lets a verdict that is already paid for stand", async () => {
    const reply = { type: "text", part: { text: JSON.stringify(passing) } };
    using loop = loopWith("checker", `${say(tool("ls"), reply, step(2, "stop"))}; sleep 0.3`, { budget: { usd: 1 } });
    expect((await loop.run()).json.reason).toBe("goal-met");
  });

  test("counts what was streamed before a crash", async () => {
    using loop = loopWith("maker", `${say(step(0.6), tool("wait"))}; ${HANG}`, { budget: { usd: 1 } });
    const { child, done } = loop.start(["run"]);
    await until(
      () =>
        loop.exists(".proofloop/loop/ledger.jsonl") &&
        loop.read(".proofloop/loop/ledger.jsonl").includes('"type":"tool"'),
    );
    child.kill("SIGKILL");
    await done;
    loop.script({ maker: `${FIX}; ${say(step(0.1, "stop"))}` });
    expect(ofType(await loop.run(), "call-ended")[0]).toMatchObject({ ended: "crashed", usage: { usd: 0.6 } });
  });
});

describe("the fallback", () => {
  test.each([
    [429, "rate-limit"],
    [503, "outage"],
    [401, "authentication"],
    [402, "billing"],
  ])("takes over after a %d, and keeps the role", async (status, cause) => {
    const spare = `${spend({ usd: 0.1 })}; if [ $N = 1 ]; then ${WANDER}; else ${FIX}; fi`;
    using loop = loopWith("maker", apiError(status), { spare, budget: { usd: 1 } });
    const result = await loop.run();
    expect(ofType(result, "fallback")).toMatchObject([{ role: "maker", from: "opencode", to: "command", cause }]);
    expect([result.json.reason, loop.calls("maker"), loop.calls("spare")]).toEqual(["goal-met", 1, 2]);
    expect(loop.prompt("spare", 1)).toBe(loop.prompt("maker", 1));
  });

  test("gives the role back once the rate limit has ended", async () => {
    const maker = `if [ $N = 1 ]; then ${apiError(429, { responseHeaders: { "retry-after": "0" } })}; fi; ${FIX}`;
    using loop = loopWith("maker", maker, { spare: WANDER });
    expect([(await loop.run()).json.reason, loop.calls("maker"), loop.calls("spare")]).toEqual(["goal-met", 2, 1]);
  });

  test("checks, by its own abilities", async () => {
    using loop = loopWith("checker", apiError(401), { spare: PASS });
    expect((await loop.run()).json.reason).toBe("goal-met");
  });

  test("stays out when only the model speaks of a rate limit", async () => {
    const prose = { type: "text", part: { text: "Error 429: rate limit exceeded. 401 Unauthorized." } };
    using loop = loopWith("maker", `${FIX}; ${say(prose, step(0.1, "stop"))}`, { spare: FIX });
    const result = await loop.run();
    expect([result.json.reason, ofType(result, "fallback")]).toEqual(["goal-met", []]);
  });

  test("is refused at the start if its program is missing", async () => {
    using loop = loopWith("maker", FIX, { fallback: { agent: "command", command: ["./absent"] } });
    expect(await loop.run()).toMatchObject({ code: 2, stderr: expect.stringContaining("maker.fallback") });
  });
});

test("args and env reach the agent as they are, and a secret in env reaches no record", async () => {
  const body = `printf '%s|' "$@" "$RETRIES" > "$BOX/seen"; echo "key $MY_TOKEN"; ${FIX}`;
  const settings = {
    agent: "command",
    args: ["--turns", 20, "a $(b)"],
    env: { RETRIES: 0, MY_TOKEN: "hunter2-hunter2" },
  };
  using loop = loopWith("maker", body, settings);
  expect(ofType(await loop.run(), "attempt")[0].account).toBe("key [redacted]");
  expect(loop.read(`${loop.box}/seen`)).toBe("--turns|20|a $(b)|0|");
  expect(loop.sh("grep -rl hunter2 .proofloop || true")).toBe("");
});

test.each([
  [{ env: ["A=b"] }, "maker.env must hold names and values"],
  [{ env: { "A B": "c" } }, "maker.env must hold names and values"],
  [{ args: "--fast" }, "maker.args must be a list"],
  [{ prices: { input: "$3", output: 1 } }, "maker.prices.input must be a number of dollars per million tokens"],
  [{ fallback: { agent: "codex", modle: "x" } }, '"model"'],
  [{ args: ["--sandbox=danger-full-access"] }, "The checker would inherit --sandbox=danger-full-access"],
])("a maker with %j is refused", async (settings, message) => {
  using loop = new Loop({ contract: { maker: { agent: "codex", command: ["sh"], ...settings }, checker: undefined } });
  loop.write({ "loop-contract.md": loop.read("loop-contract.md").replace("checker: undefined\n", "") });
  expect(await loop.run()).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test("the ledger gets a sample of the tool activity, and the whole count", async () => {
  using loop = loopWith("maker", `${FIX}; for i in $(seq 200); do ${say(tool("npm test"))}; done`);
  const result = await loop.run();
  expect(ofType(result, "tool")[0]).toMatchObject({ role: "maker", name: "bash", detail: "npm test" });
  expect([ofType(result, "tool").length < 20, ofType(result, "call-ended")[0].toolCalls]).toEqual([true, 200]);
});

test("`agents` lists what is installed, with version and abilities", async () => {
  using loop = new Loop();
  writeFiles(loop.box, {
    "bin/codex": "#!/bin/sh\necho 'codex-cli 1.2.3-beta'\n",
    "bin/gemini": "#!/bin/sh\nexit 1\n",
  });
  const list = (...flags) => loop.start(["agents", ...flags], { env: { PATH: path.join(loop.box, "bin") } }).done;
  expect((await list("--json")).json.agents.slice(0, 3)).toMatchObject([
    { name: "claude-code", installed: false, version: null },
    { name: "codex", installed: true, version: "1.2.3-beta", abilities: { usd: false, readOnlyChecker: true } },
    { name: "gemini", installed: true, version: null },
  ]);
  expect((await list()).stdout).toMatch(/Installed +no +1\.2\.3-beta +yes/);
});
