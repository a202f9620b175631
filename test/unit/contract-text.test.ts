import { expect, test } from "bun:test";
import fc from "fast-check";
import { format } from "prettier";
import { draftContract } from "../../src/setup/new-contract.ts";

const PRETTIER_SETTINGS = [
  {},
  { singleQuote: true, printWidth: 120, bracketSpacing: false, proseWrap: "never" },
  { tabWidth: 4, useTabs: true, proseWrap: "always" },
];

const PIECES = [
  ...["---", "\n", "\n\n", "\n---\n", "  ", "\t", ": ", " #", "'", '"', "[", "}", ",", "\\", "true", "1.10"],
  ...["*", "_", "- ", "1) ", "`", "\n```\n", "<!--", "&amp;", "é", "語", "\u00a0", "a", " many words".repeat(9)],
];
const text = fc.string({ unit: fc.constantFrom(...PIECES), minLength: 1 }).map((made) => made.trim() || "x");

/** A contract with `other` in every place that takes free text. */
function draftOf(goal, other) {
  const maker = { agent: "command", command: other };
  const lists = { gates: [other], suggestedGates: [other], context: [other], protect: [other] };
  const answers = { goal, check: other, checkSource: other, failsIf: other, maker, budget: { iterations: 3 } };
  return draftContract({ ...answers, ...lists }, "loop-contract.md");
}

async function expectFormatted({ text }) {
  for (const settings of PRETTIER_SETTINGS) expect(await format(text, { parser: "markdown", ...settings })).toBe(text);
}

test("any text comes back from a new contract as it went in", () => {
  const comesBack = (goal, other) =>
    void expect(draftOf(goal, other).contract).toMatchObject({
      goal,
      criteria: [{ check: other, failsIf: other }],
      gates: [other],
      context: [other],
      maker: { command: other },
      workspace: { protect: [other] },
    });
  fc.assert(fc.property(text, text, comesBack), { seed: 1, numRuns: 200 });
}, 60_000);

test("Prettier changes nothing in a new contract, whatever its goal and keys hold", async () => {
  const property = fc.asyncProperty(text, text, (goal, other) => expectFormatted(draftOf(goal, other)));
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

test.each([
  "Import __init__.py, and keep a * b",
  "* one  \n* two\n\n\n\n```js\nnever( 'closed' )",
  "<!-- prettier-ignore -->\n```text\nA goal that looks quoted\n```",
  "A long line ".repeat(30).trim(),
])("the goal %j passes Prettier and comes back", async (goal) => {
  const draft = draftOf(goal, "true");
  await expectFormatted(draft);
  expect(draft.contract.goal).toBe(goal);
});

test("a short sentence stands in the body as it is", () => {
  expect(draftOf("Totals count: all of them.", "true").text).toEndWith("---\n\nTotals count: all of them.\n");
});
