import { expect, test } from "bun:test";
import fc from "fast-check";
import { BoundedLog } from "../../src/system/log.ts";
import { Sieve } from "../../src/system/skim/sieve.ts";
import { Skimmer } from "../../src/system/skim/skimmer.ts";
import { Project } from "../support/project.ts";

const wants = (sieve, line) => sieve.find(Buffer.from(`\n${line}\n`)).length > 0;

test("a sieve lets every line through that a pattern matches", () => {
  const atom = fc.constantFrom(..."ab1 ✔.", "\\d", "\\s", "\\S", "\\W", "[^a]", "[b✔]", "\\x61", "\\b", "^", "$");
  const { pattern } = fc.letrec((part) => ({
    pattern: fc.array(part("element"), { minLength: 1, maxLength: 4 }).map((parts) => parts.join("")),
    element: fc.oneof(
      { maxDepth: 2 },
      atom,
      fc
        .tuple(part("pattern"), fc.constantFrom("*", "+", "?", "{2}", "{1,3}", "{5,6}?"))
        .map(([body, times]) => `(?:${body})${times}`),
      fc.tuple(part("pattern"), part("pattern")).map(([one, other]) => `(?:${one}|${other})`),
      part("pattern").map((body) => `(?!${body})`),
    ),
  }));
  const line = fc.string({ unit: fc.constantFrom(..."aAb1 ✔é😀"), maxLength: 6 });
  const property = fc.property(
    pattern,
    fc.constantFrom("", "i", "u"),
    fc.array(line, { minLength: 20, maxLength: 20 }),
    (source, flags, lines) => {
      const regex = new RegExp(source, flags);
      const sieve = new Sieve([regex]);
      expect(lines.filter((text) => regex.test(text) && !wants(sieve, text))).toEqual([]);
    },
  );
  fc.assert(property, { seed: 9, numRuns: 100 });
});

test("a sieve finds the same lines wherever they lie", () => {
  const sieve = new Sieve([/^ok$/]);
  const property = fc.property(fc.array(fc.constantFrom("ok", "", "not ok", "okay ".repeat(9))), (lines) => {
    const text = `\n${lines.join("\n")}\n`;
    const ends = [...text.matchAll(/^ok$/gm)].map(({ index }) => index + 2);
    expect([...new Set(sieve.find(Buffer.from(text)))]).toEqual(ends);
  });
  fc.assert(property, { seed: 9, numRuns: 300 });
});

test("a sieve sees a line as a terminal shows it, and holds back the others", () => {
  const sieve = new Sieve([/^ok \d+$/], /^\w+: /);
  const shown = [
    "ok 1",
    "ok 1 \r",
    "\x1b[1;32mok\x1b[0m 1",
    "50%\rok 1",
    "\ufeffok 1",
    "web: ok 1",
    "\x1b]8;;x\x07ok 1",
  ];
  const others = ["", "ok", "not ok 1", "ok 1 more", "\x1b[32mcompiling\x1b[0m", "web: not ok 1", "é"];
  expect([...shown, ...others].filter((line) => wants(sieve, line))).toEqual(shown);
});

test("of a flood, a reader gets both ends, each cue with its neighbours, and what it is eager for", async () => {
  const isCue = (number) => number % 4999 === 0;
  const lines = Array.from({ length: 50_000 }, (_, number) => `${number} ${isCue(number) ? "cue" : "-".repeat(80)}`);
  const output = Buffer.from(lines.join("\n"));
  const read = [];
  let [bytes, eagerFor] = [0, 0];
  const skimmer = new Skimmer({
    line(text) {
      read.push(text);
      bytes += text.length + 1;
      eagerFor = text.endsWith("cue") ? 30 : eagerFor - 1;
    },
    cues: () => [/cue$/],
    isEager: () => eagerFor > 0,
    passedOver: (size) => (bytes += size),
  });
  const sizes = fc.sample(fc.integer({ min: 1, max: 100_000 }), { seed: 9, numRuns: 1000 });
  for (let at = 0; at < output.length; at += sizes.pop()) {
    skimmer.push(output.subarray(at, at + sizes.at(-1)), "stdout");
    await Bun.sleep(0);
  }
  skimmer.end();

  const got = new Set(read);
  const needed = (number) => number < 4000 || number > 45_000 || (number + 4) % 4999 <= 34;
  expect(lines.filter((line, number) => needed(number) && !got.has(line))).toEqual([]);
  expect(read).toEqual(lines.filter((line) => got.has(line)));
  expect([bytes, read.length < 30_000]).toEqual([output.length + 1, true]);
});

test("a log keeps no part of a secret that its cut runs through", () => {
  using project = new Project({}, { git: false });
  const secret = "s3cret-".repeat(20);
  const log = new BoundedLog(`${project.dir}/log`, (text) => text.replaceAll(secret, "[redacted]"));
  for (let line = 0; line < 5000; line++) log.line(secret);
  log.close();
  expect(project.read("log")).toMatch(/^\[\d+ characters left out\]$/m);
  expect(project.read("log")).not.toContain("cret");
});
