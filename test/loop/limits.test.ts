import { describe, expect, test } from "bun:test";
import { waitFor } from "../../src/loop/calls/retry.ts";
import { FIX, Loop, ofType, PASS } from "../support/loop.ts";
import { until } from "../support/project.ts";

const line = (event) => `echo '${JSON.stringify(event)}'`;
const result = (more) => line({ type: "result", subtype: "success", total_cost_usd: 0, modelUsage: {}, ...more });
/** What Claude Code prints at a subscription's limit. */
const limited = (seconds) =>
  [
    `echo '{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":'$(($(date +%s) + ${seconds}))'}}'`,
    line({ type: "assistant", error: "rate_limit", message: { id: "m", content: [] } }),
    result({ is_error: true, api_error_status: 429, result: "Limit reached" }),
    "exit 1",
  ].join("\n");

function limitedLoop(seconds, budget = {}) {
  const loop = new Loop({
    checker: PASS,
    maker: `if [ $N = 1 ]; then ${limited(seconds)}; fi; ${FIX}; ${result({ is_error: false, result: "" })}`,
  });
  loop.contract({
    maker: { agent: "claude-code", command: [`${loop.box}/maker`] },
    budget: { iterations: 1, ...budget },
  });
  return loop;
}

describe.concurrent("limits", () => {
  test("a wait ends at the reset, or else doubles up to a bound", () => {
    expect([waitFor({ resetsAt: 9000 }, 5, 4000), waitFor({}, 1, 0), waitFor({ resetsAt: 1 }, 99, 2)]).toEqual([
      6000, 60_000, 900_000,
    ]);
  });

  test("waiting for a reset costs no iteration", async () => {
    using loop = limitedLoop(5);
    const run = await loop.run();
    expect([run.json.reason, ofType(run, "waiting").length, loop.calls("maker")]).toEqual(["goal-met", 1, 2]);
  });

  test("a wait obeys stop, and the iteration is given back", async () => {
    using loop = limitedLoop(3000);
    const running = loop.run();
    await until(async () => (await loop.proofloop("status")).stdout.includes("Waiting"));
    await loop.proofloop("stop");
    expect([(await running).code, (await loop.status()).iterations]).toEqual([250, 0]);
  });

  test("a reset beyond budget.wait needs a person", async () => {
    using loop = limitedLoop(3000, { wait: "1m" });
    expect((await loop.run()).json).toMatchObject({
      reason: "needs-human",
      detail: expect.stringContaining("Limit reached"),
    });
    expect((await loop.run()).code).toBe(0);
  });

  test("a maker that fails twice needs a person, who can just run again", async () => {
    using loop = new Loop({ maker: "echo no such model >&2; exit 3" });
    expect((await loop.run()).json).toMatchObject({
      reason: "needs-human",
      detail: expect.stringContaining("no such model"),
    });
    loop.script({ maker: FIX });
    expect((await loop.run()).code).toBe(0);
  });

  test("a silent agent is ended and its work judged", async () => {
    using loop = new Loop({ maker: `${FIX}; exec sleep 100`, contract: { budget: { silence: "3s" } } });
    const run = await loop.run();
    expect([run.json.reason, ofType(run, "call-ended")[0].ended]).toEqual(["goal-met", "timeout"]);
  });
});
