import { join } from "node:path";
import { CONTRACT_FILE } from "../contract/find.ts";
import { selfCommand } from "../system/runtime.ts";
import { sampleRepository } from "../system/sample-repository.ts";

export const SOURCE_FILE = "src/cart.mjs";
export const TEST_FOLDER = "test";

const part = (name: string): string => JSON.stringify([...selfCommand(), "demo-part", name]);

export const testText = (...tests: [name: string, call: string, expected: number][]): string =>
  `import assert from "node:assert/strict";
import * as cart from "../${SOURCE_FILE}";

${tests.map(([name, call, expected]) => `test("${name}", () => assert.equal(cart.${call}, ${expected}));\n`).join("")}`;

const files = (): Record<string, string> => ({
  [SOURCE_FILE]: "export const total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n",
  [`${TEST_FOLDER}/total.test.mjs`]: testText(["prices add up", "total([250, 500])", 750]),
  [CONTRACT_FILE]: `---
name: demo
gates: [${part("test")}]
# The agents are scripts inside the Proofloop binary.
planner: { agent: command, command: ${part("planner")} }
maker: { agent: command, command: ${part("maker")} }
checker: { agent: command, command: ${part("checker")} }
budget: { iterations: 5, time: 5m }
---
Add discount(cents, percent), which takes a percentage off a price.
`,
});

/** A new repository in a temporary folder, with green tests and a contract that has only a goal. */
export function createDemoProject(): { folder: string; contract: string } {
  const folder = sampleRepository("proofloop-demo-", files(), "Add the cart");
  return { folder, contract: join(folder, CONTRACT_FILE) };
}
