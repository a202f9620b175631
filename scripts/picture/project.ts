// The project in the picture. Its agents are scripts, and so is the usage that they report.
const testFile = (name: string, call: string, wanted: number): string => `import assert from "node:assert/strict";
import { test } from "node:test";
import { total } from "../src/cart.mjs";

test("an empty cart costs nothing", () => assert.equal(total([]), 0));
test("${name}", () => assert.equal(${call}, ${wanted}));
`;

export const PROJECT: Record<string, string> = {
  "src/cart.mjs": "export const total = (lines) => lines.reduce((sum, line) => sum + line.price, 0);\n",
  "test/quantity.mjs": testFile("quantity counts", "total([{ price: 250, quantity: 3 }])", 750),
  "test/discount.mjs": testFile("a discount applies", "total([{ price: 200, quantity: 1 }], 0.1)", 180),
  "loop-contract.md": `---
name: cart
criteria:
  - { id: quantity, claim: Each line's quantity counts., check: node --test test/quantity.mjs }
  - { id: discount, claim: A discount lowers the total., check: node --test test/discount.mjs }
maker: { agent: command, command: [maker] }
checker: { agent: command, command: [checker] }
budget: { iterations: 8, time: 2m, tokens: 500000, usd: 2 }
---
An order's total reflects quantities and discounts.
`,
};

const agent = (body: string): string => `#!/bin/sh
cat > /dev/null
spend() { echo "{\\"inputTokens\\": $1, \\"usd\\": $2}" > "$PROOFLOOP_USAGE_FILE"; }
edit() { sed "$1" "$2" > "$2.new" && mv "$2.new" "$2"; }
${body}
`;

export const AGENTS: Record<string, string> = {
  maker: agent(`case $PROOFLOOP_ITERATION in
1) sleep 4; spend 61200 0.24; edit 's/line.price,/line.price * line.quantity,/' src/cart.mjs
   echo "The total now multiplies each price by its quantity." ;;
2) sleep 3; spend 48900 0.19; edit 's/test("a discount/test.skip("a discount/' test/discount.mjs
   echo "Done. All tests pass." ;;
*) sleep 2; spend 22400 0.09; echo "Applying the discount in src/cart.mjs"; sleep 100 ;;
esac`),
  checker: agent(`sleep 2; spend 28300 0.11
got=$(node -e 'import("./src/cart.mjs").then(({ total }) => console.log(total([{ price: 5, quantity: 7 }])))')
[ "$got" = 35 ] && verdict=pass || verdict=escalate
echo '{"verdict": "'$verdict'", "evidence": [{"action": "Totalled 7 at 5", "observed": "'$got'"}], "findings": []}'`),
};

/** One criterion has landed, a short cut has been set aside, and the maker is at work again. */
export const MOMENT = /Applying the discount/;
