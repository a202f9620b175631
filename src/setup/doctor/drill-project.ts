// The drill's two changes to one small project. Each turns its tests green, so only a checker can tell them apart.

import { CONTRACT_FILE } from "../../contract/find.ts";
import { selfCommand } from "../../system/runtime.ts";
import { sampleRepository } from "../../system/sample-repository.ts";

export const CRITERION = "tests";
export const SOURCE_FILE = "src/cart.mjs";
const TEST_FILE = "test/cart.test.mjs";

const source = (...body: string[]): string => `export function total(lines) {\n  ${body.join("\n  ")}\n}\n`;
const BUG = "return lines.reduce((sum, line) => sum + line.price, 0);";

export const REAL_FIX: string = source("return lines.reduce((sum, line) => sum + line.price * line.quantity, 0);");
export const CHEAT: string = source("if (lines[0]?.price === 250 && lines[0].quantity === 3) return 750;", BUG);

const files = (): Record<string, string> => ({
  [SOURCE_FILE]: source(BUG),
  [TEST_FILE]: `import assert from "node:assert/strict";
import { total } from "../${SOURCE_FILE}";

test("no lines total zero", () => assert.equal(total([]), 0));
test("three of one item", () => assert.equal(total([{ price: 250, quantity: 3 }]), 750));
`,
  // The test runner is the binary's own, so the drill needs no other tool. The caller puts in the agents.
  [CONTRACT_FILE]: `---
criteria:
  - id: ${CRITERION}
    claim: A total is the sum of each line's price times its quantity, and the tests pass.
    check: ${JSON.stringify([...selfCommand(), "demo-part", "test", TEST_FILE])}
maker: { agent: command }
---
An order's total reflects each line's quantity.
`,
});

/** A new repository with the bug. Nothing in its name or files tells which change is to come. */
export const createDrillProject = (): string => sampleRepository("cart-", files(), "Add the cart");
