import { describe, expect, test } from "bun:test";
import { prove } from "../../src/prove/prove.ts";
import { Project } from "../support/project.ts";
import { countsOf, RECORDED, read } from "../support/results.ts";

/** Proves a process that prints and writes what the runner did, and exits 0 whatever it reported. */
async function replay({ command = "", stdout = "", stderr = "", files = {} }) {
  using project = new Project({ "pom.xml": "" }, { git: false });
  const saved = Object.entries(files).map(([name, text]) => [`saved/${name}.txt`, text]);
  project.write({ stdout, stderr, ...Object.fromEntries(saved) });
  const copies = Object.keys(files).map((name) => `f=${name}; mkdir -p $(dirname $f); cp saved/$f.txt $f`);
  project.write({ replay: ["#!/bin/sh -e", "cat stdout", "cat stderr >&2", ...copies, ""].join("\n") });
  return await prove(["./replay", ...command.split(" ")], { cwd: project.dir, times: 1 });
}

const RUNNERS = {
  "junit-.*": "junit",
  "node-tap-library|tape|bats|mocha-tap|vitest-tap": "TAP",
  "node.*": "node:test",
};
const runnerOf = (variant) =>
  Object.entries(RUNNERS).find(([pattern]) => new RegExp(`^(${pattern})$`).test(variant))?.[1] ?? variant.split("-")[0];

describe.each(Object.keys(RECORDED))("%s", (variant) => {
  const scenes = RECORDED[variant];
  const terse = variant === "go";

  test("a failure is counted and named, and is red though the status was dropped", async () => {
    const { exit, problem, report } = await replay(scenes.fail);
    expect([exit, problem, report.runners]).toEqual([252, "reported-failures", [runnerOf(variant)]]);
    expect(countsOf(report)).toEqual(terse ? [0, 1, 0] : [1, 1, 1]);
    const failed = report.cases.filter(({ outcome }) => outcome === "failed").map(({ name }) => name);
    expect(failed).toEqual([expect.stringMatching(terse ? /^shop$/ : /totals$/i)]);
  });

  test("a pass is green, whatever its tests print, and names all its tests or none", async () => {
    const { green, report } = await replay(scenes.pass);
    expect([green, countsOf(report)]).toEqual([true, terse ? [1, 0, 0] : [2, 0, 1]]);
    expect([0, terse ? 1 : 3]).toContain(report.cases.length);
    const before = (await replay(scenes.fail)).report.cases.map(({ name }) => name);
    if (report.cases.length > 0) expect(report.cases.map(({ name }) => name)).toEqual(expect.arrayContaining(before));
  });

  test.if("none" in scenes)("a run without tests is red", async () => {
    expect(await replay(scenes.none)).toMatchObject({ exit: 252, problem: "no-tests" });
  });

  test("the fingerprint follows the wrong value and nothing else", async () => {
    const [first, again, other] = await Promise.all([scenes.fail, scenes.again, scenes.other].map(replay));
    expect(again.fingerprint).toBe(first.fingerprint);
    expect(other.fingerprint).not.toBe(first.fingerprint);
  });

  test.if(!scenes.fail.files)("prefixes, colours and CRLF change nothing, and interleaved packages add up", () => {
    const dress = (text = "", prefix) => text.split("\n").map((line) => `\x1b[36m${prefix}\x1b[0m${line}\r`);
    const zip = (a, b) => [...a.flatMap((line, index) => [line, ...b.slice(index, index + 1)]), ...b.slice(a.length)];
    const [failing, passing] = [scenes.fail, scenes.pass].map((scene) => countsOf(read(scene).report));
    for (const style of ["%:test: ", "packages/% test: ", "@shop/%: ", "[%] ", "[%]: ", "%-1  | "]) {
      const both = (stream) =>
        zip(dress(scenes.fail[stream], style.replace("%", "a")), dress(scenes.pass[stream], style.replace("%", "b")));
      const { report } = read({ stdout: both("stdout").join("\n"), stderr: both("stderr").join("\n") });
      expect(countsOf(report)).toEqual(failing.map((count, index) => count + passing[index]));
    }
  });
});

test("any two runners in a row add up, and neither takes the other's names", () => {
  const printed = Object.entries(RECORDED).filter(([, { fail }]) => !fail.files);
  const wrong = printed.flatMap(([first, { fail: a }]) =>
    printed.flatMap(([second, { pass: b }]) => {
      const [one, two] = [read(a).report, read(b).report];
      const { report } = read({ stdout: a.stdout + b.stdout, stderr: (a.stderr ?? "") + (b.stderr ?? "") });
      const names = ({ cases }) => cases.map(({ name }) => name);
      const got = [countsOf(report), names(report).sort()];
      const wanted = [countsOf(one).map((n, index) => n + countsOf(two)[index]), [...names(one), ...names(two)].sort()];
      return Bun.deepEquals(got, wanted) ? [] : [`${first} then ${second}: ${got} for ${wanted}`];
    }),
  );
  expect(wrong).toEqual([]);
});
