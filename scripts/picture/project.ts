// The project in the picture. Its agents are scripts, and so is the usage that they report.
const testFile = (name: string, call: string, wanted: number): string => `import assert from "node:assert/strict";
import { test } from "node:test";
import { total } from "../src/cart.mjs";

test("${name}", () => assert.equal(${call}, ${wanted}));
`;

export const PROJECT: Record<string, string> = {
  "src/cart.mjs": "export const total = (lines) => lines.reduce((sum, line) => sum + line.price, 0);\n",
  "test/empty.mjs": testFile("an empty cart costs nothing", "total([])", 0),
  "loop-contract.md": `---
name: cart
gates: [node --test]
maker: { agent: command, command: [maker] }
planner: { agent: command, command: [planner] }
checker: { agent: command, command: [checker] }
budget: { iterations: 8, time: 2m, tokens: 500000, usd: 2 }
---
An order's total reflects quantities and discounts.
`,
};

const PLANNED_TESTS: Record<string, string> = {
  "test/quantity.mjs": testFile("quantity counts", "total([{ price: 250, quantity: 3 }])", 750),
  "test/discount.mjs": testFile("a discount applies", "total([{ price: 200, quantity: 1 }], 0.1)", 180),
  "test/half-price.mjs": testFile("half price", "total([{ price: 90, quantity: 2 }], 0.5)", 90),
};

const CRITERIA = [
  { id: "quantity", claim: "Quantities count.", files: ["test/quantity.mjs"] },
  {
    id: "discount",
    claim: "A discount lowers the total.",
    files: ["test/discount.mjs"],
    hidden: ["test/half-price.mjs"],
    needs: ["quantity"],
  },
];

const agent = (body: string): string => `#!/bin/sh
cat > /dev/null
spend() { echo "{\\"inputTokens\\": $1, \\"usd\\": $2}" > "$PROOFLOOP_USAGE_FILE"; }
edit() { sed "$1" "$2" > "$2.new" && mv "$2.new" "$2"; }
${body}
`;

export const AGENTS: Record<string, string> = {
  planner: agent(`sleep 3; spend 41800 0.17
${Object.entries(PLANNED_TESTS)
  .map(([path, text]) => `cat > ${path} <<'END'\n${text}END`)
  .join("\n")}
echo '${JSON.stringify({ plan: { criteria: CRITERIA } })}'`),
  maker: agent(`case $PROOFLOOP_ITERATION in
1) sleep 4; spend 61200 0.24; edit 's/line.price,/line.price * line.quantity,/' src/cart.mjs
   echo "The total now multiplies each price by its quantity." ;;
2) sleep 3; spend 48900 0.19; edit 's/(lines) =>/(lines, discount) => discount ? 180 :/' src/cart.mjs
   echo "Done. All tests pass." ;;
*) sleep 2; spend 22400 0.09; echo "Applying the discount in src/cart.mjs"; sleep 100 ;;
esac`),
  checker: agent(`sleep 2; spend 28300 0.11
echo '{"verdict": "pass", "evidence": [{"action": "Read the change", "observed": "It fits the goal."}]}'`),
};

/** One criterion has landed, a hidden test has caught a hard-coded answer, and the maker is at work again. */
export const MOMENT = /Applying the discount/;
