import { expect, test } from "bun:test";
import fc from "fast-check";
import { disbeliefOf } from "../../src/prove/results/report.ts";
import { countsOf, RECORDED, read } from "../support/results.ts";

const counts = (stdout) => countsOf(read({ stdout })?.report);
const problem = (stdout) => disbeliefOf(read({ stdout }))?.problem;
const printed = Object.keys(RECORDED).filter((variant) => !RECORDED[variant].fail.files);
const nodeSummary = (mark, pass, fail) =>
  Object.entries({ tests: pass + fail, suites: 0, pass, fail, cancelled: 0, skipped: 0, todo: 0, duration_ms: 1.5 })
    .map(([field, figure]) => `${mark} ${field} ${figure}\n`)
    .join("");

test.each([
  "5 passed",
  "5 passed in 0.01s",
  "1 failed, 2 passed in 0.31s",
  "5 passing",
  "  1 failing",
  "# pass 5\n# fail 0",
  "Tests:       5 passed, 5 total",
  "Ran 5 tests in 0.001s\n\nOK",
  " 5 pass\n 0 fail",
  "not ok 1 - a line of a log",
  "3 examples, 1 failure",
  "Total tests: 3",
  "ok",
  "",
])("%j alone is no summary", (text) => {
  expect(read({ stdout: text })).toBeUndefined();
});

test("a whole run that a test prints belongs to that test", () => {
  const hosts = {
    pytest: "test_cart.py 1 failed\n",
    "cargo-prints": "test adds ... 1 failed\n",
    "go-verbose": "TestAdds\n",
  };
  for (const [host, place] of Object.entries(hosts)) {
    for (const guest of ["pytest", "pytest-quiet", "mocha", "node-spec", "node-tap", "cargo", "tape"]) {
      const { stdout } = RECORDED[host].pass;
      expect(stdout).toContain(place);
      const nested = stdout.replace(place, () => place + RECORDED[guest].fail.stdout);
      expect([host, guest, counts(nested), problem(nested)]).toEqual([host, guest, [2, 0, 1], undefined]);
    }
  }
});

test("a summary that no tests bear out gives way to one that they do", () => {
  expect(counts(`${nodeSummary("ℹ", 0, 1)}✔ adds (1.5ms)\n${nodeSummary("ℹ", 1, 0)}`)).toEqual([1, 0, 0]);
  expect(counts("  9 passing (1ms)\n  1 failing\n  ✔ adds\n\n  1 passing (2ms)\n")).toEqual([1, 0, 0]);
  expect(counts("  0 passing (1ms)\n  1 failing\n  ✔ adds\n\n  1 passing (2ms)\n")).toEqual([1, 0, 0]);
  expect(counts(nodeSummary("ℹ", 4, 1))).toEqual([4, 1, 0]);
});

test("node:test's stand-in for a file is no test, but a test may be named like a file", () => {
  const run = (name) => `✔ ${name} (1.5ms)\n${nodeSummary("ℹ", 1, 0)}`;
  for (const file of ["test/a.js", "a.test.mjs", "src/a_test.ts", import.meta.path])
    expect(problem(run(file))).toBe("no-tests");
  for (const name of ["index.js", "/app.js", "reads test/a.js", "test/fixtures/a.js"])
    expect(problem(run(name))).toBeUndefined();
  const unloaded = read({ stdout: `✖ a.test.js (1.5ms)\n✔ adds (1.5ms)\n${nodeSummary("ℹ", 1, 1)}` });
  expect([countsOf(unloaded.report), unloaded.report.cases.length, unloaded.broken]).toEqual([[1, 0, 0], 1, 1]);
});

test.each([
  ["1..3\nok 1 a\nok 2 b\n", "reported-failures"],
  ["1..2\nok 1 a\nBail out! no database\n", "reported-failures"],
  ["1..2\nok 1 a\nnot ok 2 b # TODO later\n", undefined],
  [`▶ cart\n  ✔ adds (1.5ms)\n✖ cart (2.5ms)\n${nodeSummary("ℹ", 1, 0)}`, "reported-failures"],
  ["1..0 # SKIP no database\n", "no-tests"],
  ["ok 1 a\n  ---\n  output: |\n    not ok 1 quoted\n  ...\n1..1\n", undefined],
  ["..R.  [100%]\n3 passed, 1 rerun, 1 xfailed, 2 warnings in 61.00s (0:01:01)\n", undefined],
  ["ss  [100%]\n2 skipped in 0.01s\n", "no-tests"],
  ["Results:\n[WARNING] Tests run: 2, Failures: 0, Errors: 0, Skipped: 0, Flakes: 1\n", undefined],
  ["ok  \ta\t(cached)\nFAIL\tb [build failed]\n", "reported-failures"],
  ["?   \ta\t[no test files]\n", "no-tests"],
  ["Test Suites: 1 failed, 1 passed, 2 total\nTests:       2 passed, 2 total\n", "reported-failures"],
  [" Test Files  1 passed (1)\n      Tests  2 passed (2)\n     Errors  1 error\n", "reported-failures"],
  ["Test summary: total: 3, failed: 1, succeeded: 2, skipped: 0, duration: 1.2s\n", "reported-failures"],
  [
    "    Starting 2 tests across 1 binary\n     Summary [   0.01s] 2 tests run: 2 passed (1 flaky), 0 skipped\n",
    undefined,
  ],
])("%j has the problem %p", (text, expected) => {
  expect(read({ stdout: text })).toBeDefined();
  expect(problem(text)).toBe(expected);
});

test("unrelated output around a run changes nothing", () => {
  const noise = fc
    .array(fc.oneof(fc.lorem(), fc.json(), fc.string({ unit: "binary" })))
    .map((lines) => `${lines.join("\n")}\n`);
  const property = fc.property(fc.constantFrom(...printed), noise, noise, (variant, head, tail) => {
    const { stdout = "", stderr = "" } = RECORDED[variant].fail;
    expect(read({ stdout: head + stdout + tail, stderr: tail + stderr + head })).toEqual(read({ stdout, stderr }));
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test("any jumble of runners' lines gives whole, non-negative counts", () => {
  const lines = printed.flatMap((variant) => Object.values(RECORDED[variant].fail).join("\n").split("\n"));
  const property = fc.property(fc.array(fc.constantFrom(...lines), { maxLength: 400, size: "max" }), (jumble) =>
    (counts(jumble.join("\n")) ?? []).every((count) => Number.isInteger(count) && count >= 0),
  );
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test("past the limit of names the counts go on, and no partial list is given", () => {
  const { report } = read({ stdout: `1..210000\n${"ok 1 - a\n".repeat(210_000)}` });
  expect([report.passed, report.cases.length]).toEqual([210_000, 0]);
});
