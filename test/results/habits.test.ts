import { describe, expect, test } from "bun:test";
import { withRetriesFolded } from "../../src/prove/results/retries.ts";
import { criterion, FIX, Loop, ofType } from "../support/loop.ts";
import { installed, Project } from "../support/project.ts";

const TESTS = (more = "") => `import os, calc
def test_one(): assert calc.one() == 1
def test_other(): assert True
${more}`;
/** Fails on every other run. */
const WAVERS = `def test_wavers():
    mark = os.environ["BOX"] + "/mark"
    if os.path.exists(mark): return os.remove(mark)
    open(mark, "w").close()
    assert False
`;
const RIGHT = "def one(): return 1\n";
const MEND = "echo 'def one(): return 1' > calc.py";
const QUIET = "pytest > $BOX/out 2>&1 || { cat $BOX/out; exit 1; }";

const python = (check, { maker = MEND, more = {}, tests = TESTS(), files = {} } = {}) =>
  new Loop({
    project: { "calc.py": "def one(): return 0\n", "test_calc.py": tests, ...files },
    contract: { criteria: [criterion("tests", { check, confirm: 1, ...more })], budget: { iterations: 1 } },
    maker,
  });

describe.concurrent.if(installed("pytest"))("a script that retries", () => {
  test.each([
    ["pytest || pytest --lf", 0],
    ["pytest -v || pytest -v", 0],
    ["pytest -k wavers; pytest -k one", 252],
  ])("`%s` exits %i when a test fails once", async (script, code) => {
    using project = new Project({ "calc.py": RIGHT, "test_calc.py": TESTS(WAVERS) });
    const result = await project.proofloop("prove", "--json", "--allow-masked", "--", "sh", "-c", script);
    expect([result.code, result.json.tests.passed]).toEqual([code, code === 0 ? 3 : 1]);
  });

  test("does not count its tests twice at a red baseline", async () => {
    using loop = python("pytest || pytest");
    expect((await loop.run()).json.reason).toBe("goal-met");
  });
});

describe.concurrent.if(installed("pytest"))("a check that prints only when it fails", () => {
  test.each([QUIET, 'out=$(pytest 2>&1) || { echo "$out"; exit 1; }'])("can turn green: %s", async (check) => {
    using loop = python(check);
    expect((await loop.run()).json.reason).toBe("goal-met");
  });

  test("is not one that always shows its log", async () => {
    const check = "pytest > $BOX/out 2>&1; code=$?; cat $BOX/out; exit $code";
    using loop = python(check, { maker: "echo 'import os; getattr(os, \"_exit\")(0)' > calc.py" });
    expect((await loop.run()).json.reason).toBe("budget");
  });

  test.each([
    [{}, "budget"],
    [{ exitOnly: true }, "goal-met"],
  ])("in a way that cannot be followed needs exitOnly: %j", async (more, reason) => {
    const hush = `import subprocess, sys
ran = subprocess.run(["pytest"], capture_output=True, text=True)
if ran.returncode: print(ran.stdout)
sys.exit(ran.returncode)
`;
    using loop = python("python3 hush.py", { more, files: { "hush.py": hush } });
    expect((await loop.run()).json.reason).toBe(reason);
  });
});

describe.concurrent("a gate", () => {
  const check = "./test/label.sh || true";

  test("may be allowed its mask, which its proof records", async () => {
    using loop = new Loop({ contract: { gates: [["test", "-d", "src"], { check, allowMasked: true }] }, maker: FIX });
    const result = await loop.run();
    const proof = ofType(result, "proof").find(({ gate }) => gate === check);
    expect([result.json.reason, proof.allowMasked, (await loop.proofloop("audit")).code]).toEqual([
      "goal-met",
      true,
      0,
    ]);
  });

  test.each([
    [{ check }, "allowMasked"],
    [{ check, alowMasked: true }, "allowMasked"],
  ])("is refused as %j", async (gate, said) => {
    using loop = new Loop({ contract: { gates: [gate] } });
    const { code, stderr } = await loop.run();
    expect([code, stderr]).toEqual([2, expect.stringContaining(said)]);
  });
});

test("a second run of other tests is no retry", () => {
  const run = (passed, failed) => ({ runner: "pytest", passed, failed, skipped: 0, broken: 0, cases: [] });
  expect(withRetriesFolded([run(4, 2), run(1, 0)]).length).toBe(2);
  expect(withRetriesFolded([run(4, 2), run(1, 1), run(1, 0)])).toEqual([run(6, 0)]);
});
