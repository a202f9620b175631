import { expect, test } from "bun:test";
import fc from "fast-check";
import { parseContract } from "../../src/contract/parse.ts";
import { emptyState } from "../../src/ledger/state.ts";
import { isolationOf } from "../../src/loop/run.ts";
import { stepsOf } from "../../src/system/command.ts";
import { parseDuration } from "../../src/system/duration.ts";
import { Refusal } from "../../src/system/errors.ts";
import { decodeText } from "../../src/system/files.ts";

const TEXT = `---
criteria:
  - id: tests
    claim: They pass.
    check: npm test
maker: { agent: claude-code }
---
The goal.
`;
const parse = (text) => parseContract(decodeText(Buffer.from(text)), "/p/loop-contract.md", "c.md");
const adding = (lines) => TEXT.replace("maker:", `${lines}\nmaker:`);

test("the defaults are the documented ones", () => {
  expect(parse(TEXT)).toMatchObject({
    name: "loop",
    goal: "The goal.",
    criteria: [{ confirm: 2, rubric: "code" }],
    checker: { agent: "claude-code" },
    budget: { iterations: 25, time: 28_800_000, iterationTime: 2_700_000, checkTime: 900_000, stall: 2 },
  });
  expect(isolationOf(parse(TEXT), emptyState(), {})).toBe("worktree");
});

test("a file saved on Windows, with blank lines first, reads the same", () => {
  expect(parse(`\uFEFF\r\n${TEXT.replaceAll("\n", "\r\n")}`)).toEqual(parse(TEXT));
});

test.each([
  [adding("budget:\n  iteratons: 2"), 'c.md:7: Unknown key "iteratons" in budget. Did you mean "iterations"?'],
  [adding("    Confirm: 2"), 'c.md:6: Unknown key "Confirm" in criteria[0]. Did you mean "confirm"?'],
  [adding("budget: { time: 30 }"), "c.md:6: budget.time must be a duration"],
  [adding('budget: { usd: "2.5" }'), 'Found "2.5". Take the quotes off.'],
  [adding('production: "false"'), "Take the quotes off."],
  [adding("budget:\n\u00a0\u00a0usd: 2"), "It has a no-break space"],
  [TEXT.replace("claim: ", "claim:\u00a0"), "It has a no-break space"],
  [adding("budget: { usd: $5 }"), "c.md:6: budget.usd must be a number of dollars"],
  [adding("    needs: [test]"), 'c.md:6: There is no criterion "test". Did you mean "tests"?'],
  [adding("    needs: [tests]"), "go round in a circle"],
  [adding("  - { id: tests, claim: Again., check: x }"), 'c.md:6: Two criteria have the id "tests"'],
  [adding("  - { id: vague, claim: Good. }"), 'c.md:6: Nothing can judge "vague"'],
  [adding("name: ../up"), "c.md:6: name must be one word"],
  [adding("workspace:\n  protect: [*.yml]"), "c.md:7: Invalid YAML"],
  [TEXT.replace("    claim: They pass.\n", ""), 'c.md:3: "claim" is missing in criteria[0]'],
  [TEXT.replace("The goal.", ""), "c.md:7: The goal is missing"],
  ["# A title\n", "c.md:1: The contract has no front matter"],
])("names the place and the cause: %#", (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

test("any damage gives a contract or a refusal with a line", async () => {
  const property = fc.property(
    fc.nat(TEXT.length),
    fc.nat(8),
    fc.string({ unit: fc.constantFrom(..."[]{}:-*&!#\n\t '\"a1") }),
    (at, cut, junk) => {
      try {
        expect(parse(TEXT.slice(0, at) + junk + TEXT.slice(at + cut)).criteria.length).toBeGreaterThan(0);
      } catch (error) {
        expect(error).toBeInstanceOf(Refusal);
        expect(error.message).toMatch(/^c\.md:\d+: /);
      }
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 500 });
});

test("durations need units and nothing else", () => {
  expect(["1h30m", "1.5 s", "2D", "5", "1h junk", "0s", "-1s"].map(parseDuration)).toEqual([
    5_400_000,
    1500,
    172_800_000,
    ...Array(4).fill(undefined),
  ]);
});

test("only plain commands joined by && do without a shell", async () => {
  expect(await stepsOf(`a "b c" && d 'e|f'`)).toEqual([
    ["a", "b c"],
    ["d", "e|f"],
  ]);
  for (const text of ["a | b", "a || b", "a; b", "a *.js", "a $X", "X=1 a", "cd a && b", "a > f", "a ~/b", "! a"]) {
    expect(await stepsOf(text)).toEqual([["sh", "-c", text]]);
  }
});
