import { join } from "node:path";
import { CONTRACT_FILE } from "../contract/find.ts";
import { selfCommand } from "../system/runtime.ts";
import { sampleRepository } from "../system/sample-repository.ts";

export const SOURCE_FILE = "src/cart.mjs";
export const TEST_FILE = "test/cart.test.mjs";

const part = (...args: string[]): string => JSON.stringify([...selfCommand(), "demo-part", ...args]);

const files = (): Record<string, string> => ({
  [SOURCE_FILE]: "export const total = (lines) => lines.reduce((sum, line) => sum + line.price, 0);\n",
  [TEST_FILE]: `import assert from "node:assert/strict";
import { total } from "../${SOURCE_FILE}";

test("an empty cart costs nothing", () => assert.equal(total([]), 0));
test("quantity counts", () => assert.equal(total([{ price: 250, quantity: 3 }]), 750));
`,
  [CONTRACT_FILE]: `---
name: demo
criteria:
  - id: tests
    claim: The cart's tests pass.
    check: ${part("test", TEST_FILE)}
# Both agents are scripts inside the Proofloop binary.
maker: { agent: command, command: ${part("maker")} }
checker: { agent: command, command: ${part("checker")} }
budget: { iterations: 5, time: 5m }
---
An order's total reflects each line's quantity.
`,
});

/** A new repository in a temporary folder, with one bug and a contract to fix it. */
export function createDemoProject(): { folder: string; contract: string } {
  const folder = sampleRepository("proofloop-demo-", files(), "Add the cart");
  return { folder, contract: join(folder, CONTRACT_FILE) };
}
