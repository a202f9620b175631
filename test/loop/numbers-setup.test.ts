import { expect, test } from "bun:test";
import { discoverMeasures, measuresIn } from "../../src/discover/measures.ts";
import { matchedNumber } from "../../src/measure/read.ts";
import { Loop } from "../support/loop.ts";
import { PlannedLoop, plan } from "../support/planning.ts";
import { Project } from "../support/project.ts";

const SIZE = { Makefile: "size:\n\t@wc -c < src/page\n", "src/page": "x".repeat(100) };
const SHRINK = "printf short > src/page";

test("`run --goal --measure` needs no contract, and `doctor` tells of the noise", async () => {
  const noisy = '#!/bin/sh\necho run >> "$BOX/runs"; echo $(($(wc -l < "$BOX/runs") % 2 * 10 + 95)) ms\n';
  const loop = new Loop({ files: { ...SIZE, noisy }, maker: SHRINK });
  loop.sh("git rm -q loop-contract.md; git commit -qm bare");
  const agents = ["--maker", `${loop.box}/maker`, "--checker", `${loop.box}/checker`];
  const goal = ["--goal", "The page is small", "--measure", "wc -c src/page", ...agents];
  expect((await loop.run(...goal)).stderr).toContain("Give exactly one of --at-most, --at-least and --optimize.");
  const run = await loop.run(...goal, "--at-most", "0.5x", "--check", "./test/label.sh");
  expect(run.json).toMatchObject({ reason: "goal-met", detail: expect.stringContaining("from 100 to 5") });
  expect(loop.read("loop-contract.md")).toMatch(/atMost: 0\.5x.*gates: \[ \.\/test\/label\.sh \]/s);

  loop.contract({ criteria: [{ id: "fast", claim: "It is fast.", measure: "./noisy", atMost: "0.95x" }] });
  expect((await loop.proofloop("doctor")).stdout).toMatch(
    /warn .*hides gains below about 11 ms \(11%\).*the target is closer/,
  );
});

test("a planner may choose one of the project's measures, and no command", async () => {
  const small = (measure) => plan({ id: "small", claim: "The page is half the size.", measure, atMost: "0.5x" });
  const loop = new PlannedLoop({
    files: SIZE,
    planner: `if [ $N = 1 ]; then ${small('touch "$BOX/ran"; echo 1')}; else ${small("size")}; fi`,
    maker: SHRINK,
  });
  const run = await loop.run();
  expect(run.json).toMatchObject({ reason: "goal-met", detail: expect.stringContaining("small: from 100 to 5") });
  expect(loop.prompt("planner", 2)).toContain("one of the project's own measures. They are: size.");
  expect(loop.prompt("checker", 1)).toContain("It measures 100");
  expect(loop.exists(`${loop.box}/ran`)).toBe(false);
});

test("discovery finds benchmarks, coverage and sizes", async () => {
  const scripts = {
    bench: "node b.js",
    "bench:watch": "x",
    "test:coverage": "c8 node --test",
    size: "node s.js",
    resize: "x",
  };
  const files = {
    "package.json": JSON.stringify({ scripts }),
    "go.mod": "module m\n",
    "lex/a_test.go": "func BenchmarkLex(b *testing.B) {}\n",
  };
  const found = (await measuresIn(new Project(files, { git: false }).dir)).filter(({ kind }) => kind !== "errors");
  expect(found.map(({ name, measure }) => `${name}: ${measure}`)).toEqual([
    "benchmark: npm run bench",
    "benchmark-2: go test -run '^$' -bench '^BenchmarkLex$' ./lex",
    "coverage: npm run test:coverage",
    "size: npm run size",
  ]);
  const totals = ["All files |   85.7 |  50 | 100", "# all files | 85.7 | 50", "TOTAL      14      2    85.7%"];
  expect(totals.map((line) => matchedNumber(found[2].figure, [line]).value)).toEqual([85.7, 85.7, 85.7]);
});

test("a runner's measure builds on the discovered check", async () => {
  const { dir } = new Project({ "requirements-dev.txt": "pytest-cov\n" }, { git: false });
  const check = (command, kind) => ({ command, kind, installed: true, source: { file: "x" } });
  const found = await discoverMeasures(dir, [check("uv run pytest", "test"), check("ruff check", "lint")]);
  expect(found.map(({ measure }) => measure)).toEqual(["uv run pytest --cov --cov-report=term", "ruff check"]);
  const lines = ["a.ts(1,2): error TS1", "  3:1  error  no-var", " --> a.py:1:8", "Found 3 errors."];
  expect(lines.map((line) => new RegExp(found[1].count).test(line))).toEqual([true, true, true, false]);
  expect(await discoverMeasures(dir, [check("make test", "test")])).toEqual([]);
});
