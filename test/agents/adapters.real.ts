import { describe, expect, test } from "bun:test";
import path from "node:path";
import { FIX, ofType } from "../support/loop.ts";
import { agent, CLIS, landed, loopAt, PASSING } from "./clis.ts";
import { ALL_INPUT, modelServer, USAGE } from "./model-server.ts";
import pinned from "./package.json";

test("claude-code is not cut while a background task outlasts its first result", async () => {
  const turns = [
    { tool: "Bash", input: { command: "sleep 9", run_in_background: true } },
    { text: "Waiting." },
    CLIS["claude-code"].shell(FIX),
    { text: "Fixed." },
  ];
  using server = modelServer(() => turns.shift());
  using loop = loopAt(server, {});
  loop.contract({ maker: agent("claude-code"), budget: { iterations: 1 } });
  const result = await loop.run();
  expect([result.json.reason, ofType(result, "attempt")[0].account]).toEqual(["goal-met", "Fixed."]);
});

describe.each(Object.keys(CLIS))("%s", (name) => {
  const { shell, write, read, usd, tooMany } = CLIS[name];

  test("the maker's work lands on the loop's branch, and usage is what the server sent", async () => {
    const turns = [];
    using server = modelServer(() => turns.shift());
    using loop = loopAt(server, {
      files: { "private.txt": "nobody-asked-for-this\n" },
      contract: {
        criteria: [{ id: "total", claim: "As @private.txt has it, the total is right.", check: "./test/total.sh" }],
        maker: agent(name),
        checker: agent(name),
        budget: { usd: 5, iterations: 1 },
        workspace: { forbid: ["touch forbidden"] },
      },
    });
    const forbidden = name === "codex" ? [] : [shell("touch forbidden")];
    turns.push(shell(FIX), write("src/note.txt"), ...forbidden, { text: "Fixed." });
    turns.push(read("src/note.txt"), PASSING);
    const count = turns.length;

    const result = await loop.run();
    expect(result.json).toMatchObject({ reason: "goal-met" });
    expect([turns, ofType(result, "verdict-void"), ofType(result, "kept")]).toEqual([[], [], []]);
    expect(landed(loop)).toEqual(["src/note.txt", "src/total.sh"]);
    expect(loop.sh("git show proofloop/loop:src/total.sh")).toContain("$1 * $2");
    expect(JSON.stringify(server.requests)).not.toContain("nobody-asked-for-this");
    expect(ofType(result, "attempt")[0].account).toBe("Fixed.");
    expect(ofType(result, "tool")[0]).toMatchObject({ role: "maker", detail: expect.stringContaining("src/total.sh") });
    const { spent } = await loop.status();
    expect([spent.inputTokens, spent.outputTokens]).toEqual([count * ALL_INPUT, count * USAGE.output]);
    expect(spent.usd).toBeCloseTo(count * usd, 6);
  });

  test("a 429 is a rate limit, and the fallback takes over", async () => {
    using server = modelServer(() => ({ status: 429, ...tooMany }));
    using loop = loopAt(server, {});
    loop.contract({ maker: agent(name, { fallback: { agent: "command", command: [path.join(loop.box, "maker")] } }) });
    const result = await loop.run();
    const [{ failure }] = ofType(result, "call-ended");
    expect([failure.kind, result.json.reason]).toEqual(["rate-limit", "goal-met"]);
    // Claude Code passes on the time only for a subscription.
    if (name !== "claude-code") expect(failure.resetsAt).toBeGreaterThan(Date.now() + 30 * 60_000);
  });

  test("a 401 needs a person, and what was spent before it counts", async () => {
    const turns = [shell("true")];
    using server = modelServer(
      () => turns.shift() ?? { status: 401, error: { code: 401, type: "authentication_error" } },
    );
    using loop = loopAt(server, { contract: { maker: agent(name) } });
    const result = await loop.run();
    expect(result.json).toMatchObject({ reason: "needs-human", detail: expect.stringContaining("authentication") });
    expect(ofType(result, "call-ended")).toMatchObject([
      { failure: { kind: "authentication" }, usage: { inputTokens: ALL_INPUT, outputTokens: USAGE.output } },
    ]);
  });

  // Gemini CLI gives no usage before the end.
  test.if(name !== "gemini")("a token cap ends a call that would go on for ever", async () => {
    let turn = 0;
    using server = modelServer(() => shell(`sleep 0.5; echo ${++turn}`));
    using loop = loopAt(server, { contract: { maker: agent(name), budget: { tokens: 2 * ALL_INPUT } } });
    const result = await loop.run();
    expect(ofType(result, "call-ended")).toMatchObject([{ ended: "aborted", cutBy: "tokens" }]);
    expect([result.json.reason, turn < 8]).toEqual(["budget", true]);
  });
});

describe("across agents", () => {
  test("Claude Code makes and Codex checks", async () => {
    const turns = [CLIS["claude-code"].shell(FIX), { text: "Fixed." }, CLIS.codex.read("src/total.sh"), PASSING];
    using server = modelServer(() => turns.shift());
    using loop = loopAt(server, {
      contract: { maker: agent("claude-code"), checker: agent("codex"), budget: { usd: 1 } },
    });
    const result = await loop.run();
    expect(result.json).toMatchObject({ reason: "goal-met" });
    expect(ofType(result, "call-started").map((call) => call.agent)).toEqual(["claude-code", "codex"]);
    expect((await loop.status()).spent.usd).toBeCloseTo(2 * CLIS["claude-code"].usd + 2 * CLIS.codex.usd, 6);
  });

  test("`agents` finds each CLI at its pinned version", async () => {
    using server = modelServer(() => undefined);
    using loop = loopAt(server, {});
    const { agents } = (await loop.proofloop("agents", "--json")).json;
    const versions = agents.filter(({ name }) => name in CLIS).map(({ version }) => version);
    expect(versions.sort()).toEqual(Object.values(pinned.dependencies).sort());
  });

  test("Claude Code stops itself at what is left of the dollar cap", async () => {
    using server = modelServer(() => CLIS["claude-code"].shell("true"));
    using loop = loopAt(server, { contract: { maker: agent("claude-code"), budget: { usd: 0.01 } } });
    expect((await loop.run()).json.reason).toBe("budget");
    expect(server.requests).toHaveLength(3);
  });

  test.each([
    ["claude-code", { tool: "Agent", input: { description: "look", prompt: "Look.", run_in_background: false } }],
    ["codex", { tool: "spawn_agent", namespace: "multi_agent_v1", input: { message: "Look." } }],
    ["opencode", { tool: "task", input: { description: "look", prompt: "Look.", subagent_type: "general" } }],
  ])("no subagent's tokens escape %s", async (name, delegate) => {
    const turns = [delegate];
    using server = modelServer(({ input = [] }) => {
      // Codex's subagent works beside its parent, which has to wait for it.
      const spawned = input.at(-1)?.call_id === "call_1" && JSON.parse(input.at(-1).output).agent_id;
      if (spawned) return { tool: "wait_agent", namespace: "multi_agent_v1", input: { targets: [spawned] } };
      return turns.shift() ?? { text: "Done." };
    });
    using loop = loopAt(server, { contract: { maker: agent(name), budget: { iterations: 1 } } });
    const [{ usage }] = ofType(await loop.run(), "call-ended");
    expect(server.requests).toHaveLength({ "claude-code": 3, codex: 4, opencode: 2 }[name]);
    expect([usage.inputTokens, usage.outputTokens]).toEqual(
      [ALL_INPUT, USAGE.output].map((each) => each * server.requests.length),
    );
  });
});
