import { describe, expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import fc from "fast-check";
import { hunksOf, sampleOf } from "../../src/plan/planning/hunks.ts";
import { failsAnew, oldFailuresOf, testsToPass } from "../../src/plan/planning/new-failure.ts";
import { readPlanReply } from "../../src/plan/planning/reply.ts";
import { judgeMustPass, mustPassOf } from "../../src/prove/must-pass.ts";

const SEED = { seed: 15, numRuns: 200 };
const one = (id, more = {}) => ({ id, claim: `${id} works.`, files: [`test/${id}.js`], ...more });
const read = (criteria, known = ["goal"]) =>
  readPlanReply(`Done.\n${JSON.stringify({ plan: { criteria } })}`, "/copy/app", known);

describe("a planner's reply", () => {
  test.each([
    [[], "has 0 criteria"],
    [Array.from({ length: 13 }, (_, at) => one(`c${at}`)), "at most 12"],
    [[one("a", { needs: ["b"] }), one("b", { needs: ["a"] })], "circle"],
    [[one("a", { needs: ["a"] })], "circle"],
    [[one("a", { needs: ["nobody"] })], 'no criterion "nobody"'],
    [[one("a"), one("a")], "Two criteria"],
    [[one("a b")], '"plan.criteria.0.id" must be one word'],
    [[{ id: "a" }], '"plan.criteria.0.claim" is missing'],
    [[{ id: "a", claim: "A.", check: "rm -r ." }], "Nothing can judge"],
    [[one("a", { files: [], hidden: ["test/h.js"] })], "only hidden tests"],
    ...["../x.test.js", "/etc/passwd", "test/../../x", "C:\\x.js", "~/x", ".git/hooks/pre-commit", "test/.GIT/x"].map(
      (name) => [[one("a", { hidden: [name] })], "outside the project"],
    ),
  ])("%j is refused: %s", (criteria, cause) => expect(read(criteria)).toContain(cause));

  test("is no plan without a closing object", () =>
    expect(readPlanReply("It looks done.", "/", [])).toContain("no plan"));

  test("has its paths as git names them, and no command", () => {
    const files = ["./test/a.js", "test\\b.js", "/copy/app/test/c.js", "test//a.js"];
    expect(read([one("a", { files, check: "rm -r .", mustPass: null })])).toEqual([
      { id: "a", claim: "a works.", files: ["test/a.js", "test/b.js", "test/c.js"], hidden: [], needs: [] },
    ]);
  });

  test("gets other ids for those that are taken", () => {
    const parts = read(
      [one("goal"), one("plan", { needs: ["goal"] }), one("goal-2", { needs: ["done"] })],
      ["goal", "done"],
    );
    expect(parts.map(({ id, needs }) => [id, ...needs])).toEqual([["goal-3"], ["plan-2", "goal-3"], ["goal-2"]]);
  });

  test("gives every criterion after those that it needs, or a fault", () => {
    const ids = ["a", "b", "c", "d", "e"];
    const needs = fc.array(fc.subarray(ids, { maxLength: 2 }), { minLength: 5, maxLength: 5 });
    let plans = 0;
    fc.assert(
      fc.property(needs, (all) => {
        const parts = read(ids.map((id, at) => one(id, { needs: all[at] })));
        if (typeof parts === "string") return parts.includes("circle");
        plans++;
        const order = parts.map(({ id }) => id);
        return order.length === 5 && parts.every(({ needs }, at) => needs.every((need) => order.indexOf(need) < at));
      }),
      SEED,
    );
    expect(plans).toBeGreaterThan(5);
  });

  test("never throws", () => {
    const criteria = fc.array(
      fc.dictionary(fc.constantFrom("id", "claim", "files", "needs", "hidden"), fc.jsonValue()),
    );
    fc.assert(
      fc.property(criteria, (given) => read(given).length > 0),
      SEED,
    );
  });
});

const report = (...failed) => ({
  runners: ["r"],
  passed: 1,
  failed: failed.length,
  skipped: 0,
  cases: failed.map((name) => ({ name, outcome: "failed" })),
});
const red = (more) => ({ green: false, exit: 1, fingerprint: "a", ...more });
const NO_TESTS = { ...report(), passed: 0 };
const GREEN = { green: true, exit: 0 };

test.each([
  ["green, then red", GREEN, red(), true],
  ["still green", GREEN, GREEN, false],
  ["the same old failure", red({ report: report("old") }), red({ report: report("old"), fingerprint: "b" }), false],
  ["one more failure", red({ report: report("old") }), red({ report: report("old", "new") }), true],
  ["a file that does not load", red({ report: report("old") }), red({ report: report("old"), broken: 1 }), true],
  ["the same unreadable failure", red(), red(), false],
  ["another unreadable failure", red(), red({ fingerprint: "b" }), true],
  [
    "no manifest, then no source",
    red({ report: NO_TESTS, broken: 1 }),
    red({ report: NO_TESTS, broken: 1, fingerprint: "b" }),
    true,
  ],
  ["a runner that finds no test", red(), red({ fingerprint: "b", problem: "no-tests" }), false],
  ["a runner that is not installed", GREEN, red({ exit: 127 }), false],
])("a check fails in a new way: %s", (_, before, after, expected) => expect(failsAnew(before, after)).toBe(expected));

test("beside an old failure, a planned file that still does not load is not excused", () => {
  const [before, after] = [red({ report: report("old") }), red({ report: report("old"), broken: 1 })];
  const demand = mustPassOf(
    { mustPass: [], planned: { whole: "goal", oldFailures: oldFailuresOf(before, after) } },
    after,
  );
  expect(judgeMustPass(demand, 1, after)).toHaveProperty("fault");
  expect(judgeMustPass(demand, 1, { report: report("old"), broken: 0 })).toEqual({ oldFailures: ["old"] });
});

test("beside an old failure, planned tests that did not compile must be seen to run", () => {
  const old = report("old");
  const before = red({ report: { ...old, passed: 1, cases: [...old.cases, { name: "sum", outcome: "passed" }] } });
  const after = red({ report: NO_TESTS, broken: 1 });
  const files = new Map([
    ["tests/fee.rs", "#[test]\nfn adds_a_fee() {}\n#[test]\n#[ignore]\nfn slow() {}\n"],
    ["fee_test.go", "func TestMain(m *testing.M) {}\nfunc testData() {}\nfunc TestFee(t *testing.T) {}\n"],
  ]);
  const mustPass = testsToPass(before, after, files);
  expect(mustPass).toEqual(["adds_a_fee", "TestFee"]);
  const demand = mustPassOf({ mustPass, planned: { whole: "goal", oldFailures: oldFailuresOf(before, after) } });
  expect(judgeMustPass(demand, 1, { ...before, broken: 0 }).fault).toContain("did not run");
});

test("a new test's name that is a part of an old failure's does not demand that one", () => {
  const [before, after] = [red({ report: report("fee of old") }), red({ report: report("fee of old", "fee", "tax") })];
  expect(testsToPass(before, after, new Map([["test/a.js", "fee tax"]]))).toEqual(["tax"]);
});

test("a check that ran no test before the plan must become wholly green", () => {
  const broken = red({ report: NO_TESTS, broken: 1 });
  expect(oldFailuresOf(broken, broken)).toBeUndefined();
});

describe("hunks", () => {
  test("undone one after the other, from the last, give back the old text", () => {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "proofloop-test-"));
    const text = fc
      .tuple(fc.array(fc.constantFrom("a", "b", "c", "@@ -1 +1 @@ x", "d\r")), fc.constantFrom("", "\n"))
      .map(([lines, end]) => lines.map((line, at) => line + (at % 3)).join("\n") + (lines.length > 0 ? end : ""));
    const undo = (before, after) => {
      for (const [name, content] of Object.entries({ before, after }))
        fs.writeFileSync(path.join(folder, name), content);
      const { stdout } = spawnSync("git", ["diff", "--no-index", "--no-color", "-U0", "before", "after"], {
        cwd: folder,
        encoding: "utf8",
      });
      const last = hunksOf("f", stdout, before, after).at(-1);
      return last ? undo(before, last.undone()) : after;
    };
    fc.assert(
      fc.property(text, text, (before, after) => undo(before, after).trimEnd() === before.trimEnd()),
      { ...SEED, numRuns: 25 },
    );
    fs.rmSync(folder, { recursive: true });
  });

  test("are sampled evenly", () => {
    const all = [1, 2, 3, 4, 5, 6];
    expect([0, 2, 3, 9].map((count) => sampleOf(all, count))).toEqual([[], [3, 6], [2, 4, 6], all]);
  });
});
