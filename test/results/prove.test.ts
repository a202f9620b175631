import { expect, test } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { prove } from "../../src/prove/prove.ts";
import { Loop, ofType } from "../support/loop.ts";
import { installed, Project } from "../support/project.ts";
import { countsOf } from "../support/results.ts";

const node = test.if(installed("node"));
const suite = (body) => ({ "a.test.mjs": `import { test } from "node:test";\n${body}\n` });
const xml = (cases) => `<?xml version="1.0"?><testsuites><testsuite name="s">${cases}</testsuite></testsuites>`;
const PASSING = '<testcase classname="Cart" name="adds"/>';
const FAILING =
  '<testcase classname="Cart" name="totals"><failure message="got \x1b[1m250">at Cart</failure></testcase>';

async function proven(files, script, options = {}) {
  using project = new Project({ ...files, check: `#!/bin/sh -e\n${script}\n` }, { git: false });
  const yesterday = new Date(Date.now() - 86_400_000);
  for (const name of Object.keys(files)) fs.utimesSync(path.join(project.dir, name), yesterday, yesterday);
  return await prove(["./check", ...(options.args ?? [])], { cwd: project.dir, times: 1, ...options });
}

node("a wrapper that drops the status is red, and JSON has the counts but no names", async () => {
  using project = new Project({
    ...suite('test("adds", () => {}); test("totals", () => { throw new Error("got 250"); });'),
    "wrap.cjs": 'require("node:child_process").spawnSync("node", ["--test"], { stdio: "inherit" });',
  });
  const { code, json } = await project.proofloop("prove", "--json", "--record", "--", "node", "wrap.cjs");
  expect([code, json.problem, json.report]).toEqual([252, "reported-failures", undefined]);
  expect(json.tests).toEqual({ runners: ["node:test"], passed: 1, failed: 1, skipped: 0 });
  expect(json.excerpt).toMatch(/^The check exited 0, but node:test reported 1 failed test.*got 250/s);
});

node.each([
  ["there is no test file", {}],
  ["the file exits first", suite('process.exit(0); test("a", () => {});')],
  ["every test is skipped", suite('test.skip("a", () => {}); test.todo("b");')],
])("no test ran when %s", async (_, files) => {
  using project = new Project(files);
  const { code, stderr } = await project.proofloop("prove", "--", "node", "--test");
  expect([code, stderr]).toEqual([252, expect.stringContaining("red, no test ran")]);
});

node("the counts are shown", async () => {
  using project = new Project(suite('test("a", () => console.log("1 failed")); test.skip("b", () => {});'));
  const { code, stderr } = await project.proofloop("prove", "--", "node", "--test");
  expect([code, stderr]).toEqual([0, expect.stringContaining("green, 1 run, 1 test passed, 1 skipped")]);
});

test("the loop tells the maker, and its ledger holds counts only", async () => {
  const tap = `#!/bin/sh\n. ./src/total.sh\necho 1..1\nif [ "$(total 250 3)" = 750 ]; then echo "ok 1 a"; else echo "not ok 1 a"; fi\n`;
  using loop = new Loop({ files: { "test/total.sh": tap } });
  const result = await loop.run();
  expect(result.json.reason).toBe("goal-met");
  expect(loop.prompt("maker", 1)).toContain("TAP reported 1 failed test");
  expect(ofType(result, "proof").at(-1).tests).toEqual({ runners: ["TAP"], passed: 1, failed: 0, skipped: 0 });
  expect(ofType(result, "proof").filter((proof) => "report" in proof)).toEqual([]);
});

test("a missing summary is red only where one is expected", async () => {
  expect(await proven({}, "echo 5 passed")).toMatchObject({ green: true });
  expect(await proven({}, "echo 5 passed", { expectSummary: true })).toMatchObject({
    exit: 252,
    problem: "no-summary",
  });
});

test("a runner's own exit code stands, and runs that disagree are flaky", async () => {
  expect(await proven({}, "echo 1..0; exit 5")).toMatchObject({ exit: 5, problem: undefined });
  const once = 'echo 1..1; if [ -e ran ]; then echo "ok 1"; else echo "not ok 1"; fi; touch ran';
  expect(await proven({}, once, { times: 2 })).toMatchObject({ exit: 251, runs: [252, 0] });
});

test("JUnit XML counts if this run wrote it, in a usual or a named place", async () => {
  const files = { saved: xml(PASSING + FAILING), "junit.xml": xml(FAILING) };
  expect((await proven(files, "true")).report).toBeUndefined();
  expect((await proven(files, "cp saved odd.xml")).report).toBeUndefined();
  const usual = await proven(files, "cp saved junit.xml");
  expect([usual.exit, usual.excerpt]).toEqual([252, expect.stringContaining("Cart.totals\ngot 250")]);
  expect(countsOf((await proven(files, "cp saved odd.xml", { args: ["--out=odd.xml"] })).report)).toEqual([1, 1, 0]);
  expect(countsOf((await proven(files, "echo '> run --out odd.xml'; cp saved odd.xml")).report)).toEqual([1, 1, 0]);
});

test("a run that is both printed and written is counted once", async () => {
  const { report } = await proven({ saved: xml(PASSING) }, "cp saved junit.xml; echo 1..1; echo ok 1 adds");
  expect([report.runners, report.passed]).toEqual([["TAP"], 1]);
});

test.each([
  ["cut short", xml(PASSING).slice(0, -5)],
  ["of another kind", `<coverage>${PASSING}</coverage>`],
  ["nested without end", `<testsuite>${"<a>".repeat(100_000)}`],
  ["no XML", "\0\x01 5 passed"],
])("a file that is %s is no report", async (_, saved) => {
  const { green, report } = await proven({ saved }, "cp saved junit.xml");
  expect([green, report]).toEqual([true, undefined]);
});

test("a retry that passed is no failure, with a BOM and CRLF too", async () => {
  const flaky = '<testcase classname="Cart" name="ships">\r\n<flakyFailure message="no"/>\r\n</testcase>';
  const saved = `\ufeff${xml(`${flaky}${FAILING}<testcase classname="Cart" name="totals"/>`)}`;
  const script = "mkdir -p build/test-results/test; cp saved build/test-results/test/TEST-a.xml";
  expect(countsOf((await proven({ saved, "build.gradle": "" }, script)).report)).toEqual([2, 0, 0]);
});

test("an old report counts only for a task that Gradle says it reused", async () => {
  const report = (module) => [`${module}build/test-results/test/TEST-a.xml`, xml(PASSING)];
  const files = Object.fromEntries([["build.gradle", ""], report(""), report("cart/"), report("other/")]);
  expect((await proven(files, "echo BUILD SUCCESSFUL")).report).toBeUndefined();
  const said = "echo '> Task :test UP-TO-DATE'; echo '> Task :cart:test UP-TO-DATE'";
  expect((await proven(files, said)).report.passed).toBe(2);
});

test("a build that was asked for no tests needs none", async () => {
  const script = "echo '[INFO] Tests are skipped.'";
  expect(await proven({}, script, { args: ["package", "-DskipTests"] })).toMatchObject({ green: true });
  expect(await proven({}, script, { args: ["verify"] })).toMatchObject({ problem: "no-tests" });
});

test.if(installed("pytest"))(
  "pytest: errors outside tests are no tests, and a test's logs are no evidence",
  async () => {
    const files = {
      "test_a.py": `import pytest, random
@pytest.fixture
def leaky():
    yield
    raise OSError("leak")
def test_adds(leaky): pass
def test_totals():
    print("error: request", random.random())
    assert 250 == 750
`,
      "test_b.py": "import absent",
    };
    const run = () => proven(files, "pytest -q --continue-on-collection-errors");
    const [first, second] = await Promise.all([run(), run()]);
    expect(countsOf(first.report)).toEqual([1, 1, 0]);
    expect(first.report.cases).toEqual([{ name: "test_a.py::test_totals", outcome: "failed" }]);
    expect(second.fingerprint).toBe(first.fingerprint);
  },
);
