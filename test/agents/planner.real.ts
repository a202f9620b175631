// Each real CLI as the planner: it writes tests in the scratch copy, and its plan is read from its reply.
import { expect, test } from "bun:test";
import { DISCOUNT, DISCOUNT_TESTS, GREEN_SHOP, WRITE_DISCOUNT } from "../support/planning.ts";
import { agent, CLIS, landed, loopAt } from "./clis.ts";
import { titlingServer } from "./model-server.ts";

test.each(Object.keys(CLIS))("%s plans", async (name) => {
  const plan = JSON.stringify({ plan: { criteria: [DISCOUNT] } }, null, 2);
  const turns = [CLIS[name].shell(DISCOUNT_TESTS), { text: `Here is the plan.\n\n\`\`\`json\n${plan}\n\`\`\`` }];
  using server = titlingServer(() => turns.shift());
  const contract = { criteria: [], gates: ["./run-tests"], planner: agent(name) };
  using loop = loopAt(server, { project: GREEN_SHOP, maker: WRITE_DISCOUNT, contract });

  expect((await loop.run()).json).toMatchObject({ reason: "goal-met" });
  expect(landed(loop)).toEqual(["src/discount.sh", "test/discount.cases", "test/more.cases"]);
  expect((await loop.status()).plan.cost).toMatchObject({ calls: 2, usd: expect.closeTo(2 * CLIS[name].usd, 6) });
  // Grading comes after the hidden tests have passed and joined the work.
  expect(loop.sh("grep -rl --exclude='*-grade.log' '4440 25' .proofloop || true")).toBe("");
});
