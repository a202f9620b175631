import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { findRate, keepRate, MACHINES, measure, uniform } from "../../scripts/noise/simulate.ts";
import { measureOf } from "../../src/contract/measure.ts";
import { parseContract } from "../../src/contract/parse.ts";
import { bearsOnMeasure, definingScripts } from "../../src/guard/measure-inputs.ts";
import { Counter, inUnit, lastNumber, matchedNumber } from "../../src/measure/read.ts";
import { givesBack, isGain, keepsAim, reachesAim } from "../../src/measure/rule.ts";
import { rankSumChance, signedRankChance } from "../../src/measure/statistics.ts";
import { sparkline } from "../../src/views/live/figure.ts";

describe("reading a figure", () => {
  test.each([
    ["100 orders took 8012 us\n", 8012, "us"],
    ["total 12,345", 12345],
    ["1,234,567.5 ops", 1234567.5],
    ["12\u202f345", 12345],
    ["loss -0.25.", -0.25],
    ["1.5e-3s", 0.0015, "s"],
    ["took .5", 0.5],
    ["41 in p99 of Parse-8 on x86_64, v1.2.3", 41],
    ["real 1m30.5s", 90.5, "s"],
    ["elapsed 1:02:03", 3723, "s"],
    ["covered 87.5%", 87.5, "%"],
    ["[1, 2, 300]", 300],
    ["3 errors, more information in the log", 3],
  ])("%j", (output, value, unit = undefined) => expect(lastNumber(output)).toEqual({ value, unit }));

  test.each([
    ["100 orders took NaN us", "no number"],
    ["100 orders, Infinity ops", "no number"],
    ["2 runs: -inf", "no number"],
    ["1e999", "no number"],
    ["done", "no number on standard output"],
    ["12,34", "more than one way"],
    ["0,345", "more than one way"],
    ["1.234,5", "more than one way"],
    ["1.234.567", "more than one way"],
  ])("%j gives none", (output, words) => expect(lastNumber(output).fault).toContain(words));

  test("a pattern takes its last match, and never a part of a number", () => {
    const read = (pattern, ...outputs) => matchedNumber(pattern, outputs);
    expect(read("lines: ([0-9.]+)%", "lines: 10%\nlines: 25.5% of 12")).toEqual({ value: 25.5, unit: "%" });
    expect(read("size (\\d+)", "size 12,345 B")).toEqual({ value: 12345, unit: "B" });
    expect(read("(\\d+) ops", "12,345 ops")).toEqual({ value: 12345 });
    expect(read("(\\d+) ms", "12.75 ms")).toEqual({ value: 12.75, unit: "ms" });
    expect(read("took ([\\d.]+)", "took 1.5e-7")).toEqual({ value: 1.5e-7 });
    expect(read("took ([\\d.]+)", "took 1.5.")).toEqual({ value: 1.5 });
    expect(read("^a,([\\d.]+),", "a,0.25,0.5,7")).toEqual({ value: 0.25 });
    expect(read("run-(\\d+)", "run-12")).toEqual({ value: 12 });
    expect(read("a (\\d+)|b (\\d+)", "a 1\nb 2")).toEqual({ value: 2 });
    expect(read("^real (\\S+)", "", "real 2.5")).toEqual({ value: 2.5 });
    expect(read("took (\\d+)", "took 12,5 ms").fault).toContain("more than one way");
    expect(read("took (\\S+)", "took NaN").fault).toContain("no number");
    expect(read("took (\\d+)", "nothing").fault).toContain("matches");
  });

  test("a count knows which file each line is about", () => {
    const counter = new Counter("error", ["a.config.js"]);
    const lines = `error: a.config.js:1:var\na.config.js(2,1): error\n/p/a.config.js\n  3:1 error var
/p/b.js\n  3:1 error var\nb.js:1: error, see a.config.js\nba.config.js:1: error`;
    for (const line of lines.split("\n")) counter.add(line);
    expect([counter.matches, counter.excepted]).toEqual([6, 3]);
  });

  test("a unit that changes is converted, and one that goes missing gives no figure", () => {
    expect(inUnit(lastNumber("1.1 s"), "ms")).toBe(1100);
    expect(inUnit(lastNumber("900 kB"), "MB")).toBe(0.9);
    expect(inUnit(lastNumber("1.2k"), undefined)).toBe(1200);
    expect(inUnit(lastNumber("100 orders took undefined us"), "us").fault).toContain("without a unit");
  });

  test("any number is read back as a program prints it", () => {
    const numbers = fc.double({ noNaN: true, min: -1e30, max: 1e30 }).filter((value) => value !== 0);
    fc.assert(
      fc.property(numbers, (value) => lastNumber(`7 runs: ${value}\n`).value === value),
      { seed: 1 },
    );
    fc.assert(
      fc.property(fc.nat(), (value) => lastNumber(`n = ${value.toLocaleString("en-US")}.`).value === value),
      { seed: 1 },
    );
  });
});

describe("the rule for noise", () => {
  const lower = { better: "lower" };
  const upTo = (count, from = 0) => Array.from({ length: count }, (_, at) => from + at);

  test("the chances are those of the printed tables", () => {
    expect(rankSumChance(upTo(7), upTo(7, 10))).toBeCloseTo(1 / 3432, 9);
    expect(rankSumChance([1, 2, 3, 4, 8], [5, 6, 7, 9, 10])).toBeCloseTo(7 / 252, 9);
    expect(signedRankChance([-1, -2, -3, -4, -5, -6, -7, 8, -9, -10], Array(10).fill(0))).toBeCloseTo(25 / 1024, 9);
  });

  test.each(Object.keys(MACHINES))("%s: luck is rarely kept, and a real gain is found", (name) => {
    expect(keepRate(MACHINES[name], 300).share).toBeLessThanOrEqual(0.05);
    expect(findRate(MACHINES[name], 3, 300).share).toBeGreaterThanOrEqual(0.9);
  });

  test("a machine that only drifts, or is slow on every second or fourth run, shows no gain", () => {
    const patterns = [
      (run) => -run,
      (run) => run,
      (run) => 50 / (run + 1),
      (run) => run % 2,
      (run) => +(run % 4 === 0),
      (run) => +((run % 4) % 3 === 0),
    ];
    for (const pattern of patterns)
      for (let start = 0; start < 4; start++) {
        let run = start;
        expect(measure((truth) => truth + pattern(run++), 0, { steady: false }).answer).toBe(false);
      }
  });

  test("a figure that has never varied needs two rounds, and one that has needs more", () => {
    expect(isGain(lower, { own: [5], other: [6], steady: true })).toBeUndefined();
    expect(isGain(lower, { own: [5, 5], other: [6, 6], steady: true })).toBe(true);
    expect(isGain(lower, { own: [6, 6], other: [6, 6], steady: true })).toBe(false);
    expect(isGain({ better: "higher" }, { own: [5, 5], other: [6, 6], steady: true })).toBe(false);
    expect(isGain(lower, { own: [5, 5], other: [6, 6], steady: false })).toBeUndefined();
  });

  test.each([
    [{ atMost: 0 }, 0, 6, true],
    [{ atMost: 0 }, 1, 6, false],
    [{ atMost: "0.7x" }, 7700, 11000, true],
    [{ atMost: "0.7x" }, 7701, 11000, false],
    [{ atLeast: 90 }, 90, 50, true],
    [{ atLeast: "2x" }, 99, 50, false],
    [{ optimize: "lower" }, 50, 50, false],
  ])("%j with a steady %d beside %d", (keys, own, other, met) => {
    const [{ aim }, rounds] = [
      measureOf({ measure: "x", ...keys }),
      { own: [own, own], other: [other, other], steady: true },
    ];
    expect([reachesAim(aim, rounds), keepsAim(aim, rounds)]).toEqual([met, met]);
  });

  test.each([{ atMost: 90 }, { atMost: "0.9x" }])(
    "%j is met only beyond the noise, and lost even by a little",
    (keys) => {
      const [{ aim }, machine] = [measureOf({ measure: "x", ...keys }), MACHINES.Gaussian(uniform(2))];
      const share = (rule, gain) =>
        upTo(200).filter(() => measure(machine, gain, { steady: false }, (rounds) => rule(aim, rounds)).answer).length /
        200;
      expect(share(reachesAim, 9)).toBeLessThan(0.01);
      expect(share(reachesAim, 13)).toBeGreaterThan(0.99);
      expect(share(keepsAim, 11)).toBeGreaterThan(0.97);
      expect(share(keepsAim, 9)).toBeLessThan(0.03);
    },
  );

  test("other work may eat into a gain, but not take most of it", () => {
    const beside = (baseline, ...values) => ({ values, baseline: [baseline] });
    const later = [beside(100, 60), beside(100, 60, 80), beside(200, 120), beside(100, 80, 90), beside(100, 110)];
    expect(later.map((now) => givesBack(beside(100, 40), now))).toEqual([false, false, false, true, true]);
    expect([6, 4].map((value) => givesBack(beside(0, 10), beside(0, value)))).toEqual([false, true]);
  });
});

test.each([
  [{ measure: "b" }, "exactly one of"],
  [{ measure: "b", atMost: 1, optimize: "lower" }, "exactly one of"],
  [{ check: "b", atMost: 1 }, "needs a measure"],
  [{ measure: "b", check: "c", atMost: 1 }, "Move the check"],
  [{ measure: "b", atMost: "fast" }, "such as 0.7x"],
  [{ measure: "b", atMost: "0x" }, "such as 0.7x"],
  [{ measure: "b", atMost: "1,5" }, "such as 0.7x"],
  [{ measure: "b", atMost: 1, figure: "\\d+" }, "in a group"],
  [{ measure: "b", atMost: 1, count: "(" }, "no regular expression"],
  [{ measure: "b", atMost: 1, count: "a", figure: "time" }, "not both"],
])("the contract refuses %j", (keys, words) => {
  const settings = { criteria: [{ id: "n", claim: "N.", ...keys }], maker: { agent: "command" } };
  expect(() => parseContract(`---\n${JSON.stringify(settings)}\n---\nGoal.\n`, "/p/loop-contract.md")).toThrow(words);
});

test("a measure's scripts and settings are told from what it measures", () => {
  expect(definingScripts({ figure: "time" }, ["slow.py", "bench.sh"])).toEqual(["bench.sh"]);
  const edit = (kind, after) => ({ kind, status: "modified", before: "", after });
  const edits = [
    edit("test", "func BenchmarkParse("),
    edit("test", "def test_more():"),
    edit("config", ""),
    edit("fixture", ""),
  ];
  expect(edits.map((one) => bearsOnMeasure({}, one))).toEqual([true, false, true, true]);
  expect(edits.map((one) => bearsOnMeasure({ count: "error" }, one))).toEqual([false, false, true, false]);
});

test("the sparkline marks what was kept and what gave no figure", () => {
  const trial = (values, commit) => ({ outcome: "verified", compared: { values }, commit });
  const series = { baseline: { values: [8] }, trials: [trial([5], "abc"), trial([]), trial([1])] };
  expect(sparkline(series, 9)).toEqual([
    ["█", "dim"],
    ["▃", "green"],
    ["·", "dim"],
    ["▁", "dim"],
  ]);
  const spoilt = { ...series, trials: [trial([6], "abc"), trial([900]), trial([4], "def")] };
  expect(
    sparkline(spoilt, 9)
      .map(([bar]) => bar)
      .join(""),
  ).toBe("▆▃█▁");
  expect(sparkline(series, 2)).toHaveLength(2);
});
