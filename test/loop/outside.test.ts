// Programs behind the `command` adapter, as they really behave.
import { describe, expect, test } from "bun:test";
import { FIX, Loop, PASS, verdict, WANDER } from "../support/loop.ts";

const QUOTA = 'echo "You have exceeded your monthly quota. It resets in $N days."';
const REFUTE = verdict("fail", [{ severity: "fatal", summary: "Nothing was done." }]);

describe.concurrent("a program that cannot work and exits 0", () => {
  test.each([
    ["as a maker", QUOTA, REFUTE, [2, 1], "monthly quota"],
    ["in both roles", QUOTA, QUOTA, [1, 2], "monthly quota"],
    ["as a maker, in unknown words", "echo Kontingent leer", REFUTE, [7, 3], "Kontingent leer"],
    ["in both roles, in unknown words", "echo Kontingent leer", "echo Kontingent leer", [3, 6], "Kontingent leer"],
  ])("is not called for every item, %s", async (_, maker, checker, calls, words) => {
    using loop = new Loop({
      maker,
      checker,
      files: { "plan.md": [..."abcde"].map((item) => `- [ ] ${item}\n`).join("") },
      contract: { criteria: [], intake: { plan: "plan.md" }, budget: { iterations: 30 } },
    });
    expect((await loop.run()).json).toMatchObject({ reason: "needs-human", detail: expect.stringContaining(words) });
    expect([loop.calls("maker"), loop.calls("checker")]).toEqual(calls);
  });

  test("is not seen in a maker that works on quotas", async () => {
    using loop = new Loop({
      maker: `${WANDER}; [ $N -lt 3 ] || ${FIX}; echo "The quota is checked."`,
    });
    expect((await loop.run()).json.reason).toBe("goal-met");
  });
});

test("a cost line after the verdict does not void it", async () => {
  using loop = new Loop({
    checker: `${PASS}; echo; echo 'Tokens: 2.5k sent, 76 received.'; echo 'Cost: $0.01 message'`,
  });
  expect([(await loop.run()).json.reason, loop.calls("checker")]).toEqual(["goal-met", 1]);
});
