import { expect, test } from "bun:test";
import fc from "fast-check";
import { regressionIn } from "../../src/guard/regressions.ts";
import { noteFailure } from "../../src/ledger/fold/failures.ts";
import { Noise } from "../../src/prove/noise/noise.ts";
import { runsAgain, runsAgainst } from "../../src/prove/repeats.ts";

const failure = (...lines) => ({ names: [], lines });
function taught(first, second) {
  const noise = new Noise();
  noise.learn(first, second);
  return noise;
}

const id = fc.stringMatching(/^[a-z0-9]{8}$/);
const FORMS = [
  (a, n) => `request ${a} was refused by 127.0.0.1:${n}`,
  (a, n) => `cannot open /tmp/run-${a}/orders.db (pid=${n})`,
  (a, n) => `trace id=${a}-${a},shard=${n}`,
  (a, n) => `${n}.${n} worker [${a}] gave up`,
];

test.each(FORMS.map((form) => [form("…", "…"), form]))(
  "what differs between two runs of `%s` is left out of later ones",
  (_, form) => {
    const samples = fc.tuple(
      fc.uniqueArray(id, { minLength: 3, maxLength: 3 }),
      fc.uniqueArray(fc.integer({ min: 1024, max: 65_535 }), { minLength: 3, maxLength: 3 }),
    );
    const holds = ([ids, numbers]) => {
      const at = (run, got) => failure(form(ids[run], numbers[run]), `wanted 750, got ${got}`);
      const noise = taught(at(0, 250), at(1, 250));
      expect(noise.identify(at(2, 250)).fingerprint).toBe(noise.identify(at(0, 250)).fingerprint);
      expect(noise.identify(at(2, 500)).fingerprint).not.toBe(noise.identify(at(0, 250)).fingerprint);
    };
    fc.assert(fc.property(samples, holds), { seed: 13 });
  },
);

test("a failure that first shows after an attempt is run twice only once it comes back in another form", () => {
  const [noise, at] = [new Noise(), (port) => failure(`no answer on port ${port}`)];
  expect(noise.isInDoubt(at(4001))).toBe(false);
  const { fingerprint } = noise.identify(at(4001));
  expect([noise.isInDoubt(at(4001)), noise.isInDoubt(at(4002))]).toEqual([false, true]);
  noise.learn(at(4002), at(4003));
  expect([noise.identify(at(4003)).fingerprint, noise.isInDoubt(at(4004))]).toEqual([fingerprint, false]);
});

test("clock times, line numbers and the order of lines never count", () => {
  const at = (n) => [`not ok ${n} - sum`, `at src/a.js:${n}:2`, `2026-01-0${n}T10:00:0${n}Z failed`];
  expect(new Noise().identify(failure(...at(1))).fingerprint).toBe(
    new Noise().identify(failure(...at(2).reverse())).fingerprint,
  );
});

test.each([
  ["a time that falls", ["took 2.5s", "took 2.5s", "took 1900ms", "took 1.2s"], [true, true]],
  ["a time that rises", ["took 40ms", "took 40ms", "took 48ms", "took 56ms"], [false, false]],
  ["a time that falls within its spread", ["took 400ms", "took 420ms", "took 380ms", "took 300ms"], [false, true]],
  [
    "a size that nears its minimum",
    ["1 MB, wanted 4 MB", "1 MB, wanted 4 MB", "2 MB, wanted 4 MB", "1.5 MB, wanted 4 MB"],
    [true, false],
  ],
  ["a count of errors", ["1,200 errors", "1,200 errors", "1,199 errors", "1,300 errors"], [true, false]],
])("%s", (_, [first, second, ...later], news) => {
  const [noise, history] = [taught(failure(first), failure(second)), { fingerprints: new Set(), lowest: new Map() }];
  const note = (line) => {
    const { fingerprint, figures } = noise.identify(failure(line));
    return noteFailure(history, fingerprint, figures);
  };
  note(first);
  expect(later.map(note)).toEqual(news);
});

test("how long a runner says that a test took is no figure", () => {
  expect(
    new Noise().identify({
      names: ["sum"],
      lines: ["✖ sum (12.5ms)", "duration_ms: 12.5", "--- FAIL: TestSum (0.02s)"],
    }).figures,
  ).toBeUndefined();
});

test("a flaky check would survive the runs that it must pass less than one time in a hundred, and one fewer would not do", () => {
  const holds = (rate) =>
    expect([(1 - rate) ** runsAgainst(rate) < 0.01, (1 - rate) ** (runsAgainst(rate) - 1) >= 0.01]).toEqual([
      true,
      true,
    ]);
  fc.assert(fc.property(fc.double({ min: 0.01, max: 0.98, noNaN: true }), holds), { seed: 13 });
});

test("the runs of one proof are bounded, and never end green short of their number", () => {
  const repeats = fc.record({
    green: fc.integer({ min: 1, max: 30 }),
    twiceIfRed: fc.boolean(),
    samples: fc.boolean(),
  });
  const holds = (plan, results) => {
    const codes = [];
    do codes.push(results[codes.length] ?? 0);
    while (runsAgain(codes, plan));
    expect(codes.length).toBeLessThanOrEqual(Math.max(20, plan.green));
    if (!codes.includes(1)) expect(codes).toHaveLength(plan.green);
  };
  fc.assert(fc.property(repeats, fc.array(fc.constantFrom(0, 0, 0, 1), { maxLength: 40 }), holds), { seed: 13 });
});

const report = (passed, failed, terse = false) => ({
  passed: passed.length,
  failed: failed.length,
  cases: [
    ...(terse ? [] : passed.map((name) => ({ name, outcome: "passed" }))),
    ...failed.map((name) => ({ name, outcome: "failed" })),
  ],
});

test.each([
  ["a test that passed fails, while another is mended", report(["a"], ["b"]), report(["b"], ["a"]), '"a"'],
  ["the same under a terse runner", report(["a"], ["b"], true), report(["b"], ["a"], true), '"a"'],
  ["a new test fails", report(["a"], ["b"]), report(["a"], ["b", "added"]), '"added"'],
  ["a file no longer loads", report(["a", "c"], ["b"]), report(["a"], ["b"]), "now only 1"],
  ["a file loads at last, and one of its tests fails", report(["a"], ["b"]), report(["a", "c"], ["b", "d"]), undefined],
  ["a runner stops at a later failure", report(["a"], ["b"], true), report(["a", "b"], ["c"], true), undefined],
])("%s", (_, before, now, words) => {
  expect(regressionIn(before, now, (name) => name === "added")).toEqual(words && expect.stringContaining(words));
});
