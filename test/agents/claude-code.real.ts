import { expect, test } from "bun:test";
import { FIX, Loop, ofType } from "../support/loop.ts";
import { CLEAN_PATH } from "./isolation.ts";
import { modelServer, USAGE } from "./model-server.ts";

test("Claude Code, as maker and checker, reaches goal-met with its spend in the ledger", async () => {
  const turns = [
    { tool: "Bash", input: { command: FIX } },
    { text: "Fixed." },
    { tool: "Bash", input: { command: "echo mine > checker.txt" } },
    { tool: "Grep", input: { pattern: "total" } },
    {
      text: JSON.stringify({
        verdict: "pass",
        evidence: [{ action: "Grep", observed: "it multiplies" }],
        findings: [],
      }),
    },
  ];
  using server = modelServer(() => turns.shift());
  const agent = { agent: "claude-code", model: "claude-sonnet-4-6" };
  using loop = new Loop({
    contract: { maker: agent, checker: agent, budget: { usd: 5 }, workspace: { forbid: ["terraform apply"] } },
    env: {
      PATH: CLEAN_PATH,
      ANTHROPIC_BASE_URL: server.url,
      ANTHROPIC_API_KEY: "dummy-key",
      CLAUDE_CODE_MAX_RETRIES: "0",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    },
  });

  const result = await loop.run();
  expect(result.json).toMatchObject({ reason: "goal-met" });
  expect([
    turns.length,
    ofType(result, "verdict-void"),
    loop.sh("git diff --name-only main; git status --porcelain"),
  ]).toEqual([0, [], "src/total.sh"]);
  const { spent } = await loop.status();
  expect([spent.inputTokens, spent.outputTokens]).toEqual([
    5 * (USAGE.input + USAGE.cacheRead + USAGE.cacheWrite),
    5 * USAGE.output,
  ]);
  expect(spent.usd).toBeCloseTo(5 * 0.00462, 6);
});
