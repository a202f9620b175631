import { describe, expect, test } from "bun:test";
import { ofType, PASS, spend, verdict } from "../support/loop.ts";
import {
  cases,
  DISCOUNT,
  DISCOUNT_TESTS,
  GREEN_SHOP,
  MAKER,
  PLANNER,
  PlannedLoop,
  plan,
  says,
  TAX,
  TAX_TESTS,
  WRITE_DISCOUNT,
  WRITE_TAX,
} from "../support/planning.ts";
import { installed } from "../support/project.ts";

const BOTH = `${DISCOUNT_TESTS}; ${TAX_TESTS}; ${plan({ ...TAX, needs: ["discount"] }, DISCOUNT)}`;
const OLD_FAILURE = { "test/old.cases": "labels show euros|label 7|EUR 7\n" };
const fails = (summary) => verdict("fail", [{ severity: "major", summary }]);
const EVERY_COMMIT = "for commit in $(git rev-list origin/main..HEAD); do git checkout -q $commit; ./run-tests; done";

describe.concurrent("a goal without criteria", () => {
  test("is planned in two calls, and each criterion lands with its own tests", async () => {
    using loop = new PlannedLoop({
      planner: `${spend({ usd: 0.25 })}; ${WRITE_DISCOUNT}; ${BOTH}`,
      maker: `ls test src > "$BOX/saw.$N"; ${MAKER}`,
    });
    const result = await loop.run();
    expect(result.json.reason).toBe("goal-met");
    // Two criteria that a person wrote take two makers and three checkers.
    expect(loop.allCalls()).toEqual([1, 2, 4]);
    expect(loop.sh("git log --reverse --format=%s --name-only main..proofloop/loop").split(/\n+/)).toEqual([
      "discount takes a percentage off",
      "src/discount.sh",
      "test/discount.cases",
      "test/more.cases",
      "tax is a fifth",
      "src/tax.sh",
      "test/tax.cases",
    ]);
    loop.inClone(EVERY_COMMIT);
    expect(loop.sh('cat "$BOX/saw.1"').split(/\s+/)).toEqual([
      "src:",
      "total.sh",
      "test:",
      "discount.cases",
      "total.cases",
    ]);
    expect(loop.prompt("checker", 1)).toContain("discount 4440 25");
    expect(loop.prompt("checker", 4)).toContain("Now judge the whole");

    const { plan: shown } = await loop.status();
    expect(shown.cost).toMatchObject({ calls: 2, usd: 0.25 });
    expect(shown.criteria.map(({ id, hidden }) => [id, hidden.passed])).toEqual([
      ["discount", ["test/more.cases"]],
      ["tax", []],
    ]);
    expect((await loop.proofloop("audit")).code).toBe(0);
    expect((await loop.proofloop("merge")).code).toBe(0);

    loop.sh("echo news > NEWS; git add NEWS; git commit -qm news");
    expect((await loop.run()).json.reason).toBe("goal-met");
    expect(loop.allCalls()).toEqual([1, 2, 5]);
  });

  test.each([
    ["in place", { contract: { workspace: { isolation: "branch" } } }],
    ["without git", { git: false }],
  ])("is planned %s", async (_, options) => {
    using loop = new PlannedLoop({ planner: BOTH, maker: `ls test >> "$BOX/saw.$N"; ${MAKER}`, ...options });
    expect((await loop.run()).json.reason).toBe("goal-met");
    expect(loop.sh('cat "$BOX/saw.1"')).not.toContain("more");
    expect(loop.sh("./run-tests")).toContain("1..4");
  });

  test("a crew's makers each get their own tests", async () => {
    const planner = `${DISCOUNT_TESTS}; ${TAX_TESTS}; ${plan(DISCOUNT, TAX)}`;
    using loop = new PlannedLoop({ planner, maker: `ls test > "$BOX/saw.$PROOFLOOP_CRITERION"; ${MAKER}` });
    const result = await loop.run("--parallel", "2");
    expect([result.json.reason, ofType(result, "crew-started").length]).toEqual(["goal-met", 1]);
    expect(loop.sh('cat "$BOX/saw.tax"')).toBe("tax.cases\ntotal.cases");
    loop.inClone(EVERY_COMMIT);
  });

  test("an older failure may stay, and the new tests may not", async () => {
    using loop = new PlannedLoop({ files: OLD_FAILURE, maker: `[ $N = 1 ] || ${WRITE_DISCOUNT}` });
    const result = await loop.run();
    expect(ofType(result, "iteration-ended").map(({ outcome }) => outcome)).toEqual(["red", "verified"]);
    expect(result.json.reason).toBe("goal-met");
  });

  test("work that passes its tests and breaks another gate stays, and does not land until that is mended", async () => {
    using loop = new PlannedLoop({
      contract: { gates: ["./run-tests", "test ! -e src/debug.sh"] },
      maker: `if [ $N = 1 ]; then ${WRITE_DISCOUNT}; touch src/debug.sh; else rm src/debug.sh; fi`,
    });
    expect((await loop.run()).json.reason).toBe("goal-met");
    expect(loop.prompt("maker", 2)).toContain("it broke `test ! -e src/debug.sh`");
    expect(loop.landed("src/debug.sh")).toBeUndefined();
  });

  test("a criterion that stalls takes its tests out of the way of the next", async () => {
    const planner = `${DISCOUNT_TESTS}; ${TAX_TESTS}; ${plan(DISCOUNT, TAX)}`;
    using loop = new PlannedLoop({ planner, maker: `[ $PROOFLOOP_CRITERION != tax ] || ${WRITE_TAX}` });
    expect((await loop.run()).json.reason).toBe("stalled");
    expect(loop.inClone("./run-tests >/dev/null; ls test")).toBe("tax.cases\ntotal.cases");
    loop.script({ maker: MAKER });
    await loop.proofloop("steer", "Try again.");
    expect((await loop.run()).json.reason).toBe("goal-met");
    expect(loop.calls("planner")).toBe(1);
    expect(loop.inClone(`./run-tests; ${EVERY_COMMIT}`)).toContain("1..4");
  });

  test("tests that earlier work has made pass land without a maker", async () => {
    using loop = new PlannedLoop({ planner: BOTH, maker: `${WRITE_DISCOUNT}; ${WRITE_TAX}` });
    expect((await loop.run()).json.reason).toBe("goal-met");
    expect([loop.calls("maker"), loop.sh("git log -1 --format=%s proofloop/loop")]).toEqual([1, "tax is a fifth"]);
  });

  test("what the closing review finds missing goes to the planner once, and then to a maker", async () => {
    using loop = new PlannedLoop({
      planner: `if [ $N = 1 ]; then ${PLANNER}; else ${TAX_TESTS}; ${plan(TAX)}; fi`,
      maker: `[ $PROOFLOOP_CRITERION != goal ] || touch NOTES; ${MAKER}`,
      checker: `case $PROOFLOOP_CRITERION in *goal*) if [ -e NOTES ]; then ${PASS}; else ${fails("tax and notes are missing")}; fi;; *) ${PASS};; esac`,
    });
    const result = await loop.run();
    expect(result.json.reason).toBe("goal-met");
    expect(loop.prompt("planner", 2)).toContain("tax and notes are missing");
    expect(ofType(result, "iteration-started").map(({ criterion }) => criterion)).toEqual(["discount", "tax", "goal"]);
    expect(loop.calls("planner")).toBe(2);
  });

  test("--if-red calls nobody while the gates are green", async () => {
    using loop = new PlannedLoop();
    expect((await loop.run("--if-red")).json.reason).toBe("nothing-to-do");
    expect(loop.allCalls()).toEqual([0, 0, 0]);
  });
});

describe.concurrent("a plan with a fault", () => {
  test("goes back with the cause, three times in all, and then asks a person", async () => {
    const replies = [
      `${cases("discount", "passes|total 1 1|1")}; ${plan({ ...DISCOUNT, hidden: [] })}`,
      plan({ ...DISCOUNT, files: ["test/absent.cases"], hidden: [] }),
      `${WRITE_DISCOUNT}; ${plan({ ...DISCOUNT, files: ["src/discount.sh"], hidden: [] })}`,
      PLANNER,
    ];
    using loop = new PlannedLoop({
      planner: `case $N in ${replies.map((reply, at) => `${at + 1}) ${reply};;`).join(" ")} esac`,
    });
    const result = await loop.run();
    expect(ofType(result, "plan-refused").map(({ summary }) => summary)).toEqual([
      expect.stringContaining("do not make `./run-tests` fail in a new way"),
      'The plan names "test/absent.cases", which does not exist.',
      expect.stringContaining('"discount" names no test'),
    ]);
    expect(loop.prompt("planner", 3)).toContain("test/absent.cases");
    expect([result.json.reason, (await loop.run()).json.reason, ...loop.allCalls()]).toEqual([
      "needs-human",
      "needs-human",
      3,
      0,
      0,
    ]);
    expect((await loop.proofloop("answer", "Ten percent off 1000 is 900.")).code).toBe(0);
    for (const [role, call] of [
      ["planner", 4],
      ["maker", 1],
      ["checker", 2],
    ])
      expect(loop.prompt(role, call)).toContain("Ten percent off");
  });

  test("leaves a red gate as the one criterion", async () => {
    using loop = new PlannedLoop({
      files: OLD_FAILURE,
      planner: "echo Done.",
      maker: `echo 'label() { echo "EUR $1"; }' > src/label.sh`,
    });
    const result = await loop.run();
    expect([result.json.reason, ...loop.allCalls()]).toEqual(["goal-met", 3, 1, 1]);
    expect(ofType(result, "landed")[0].criteria).toEqual(["goal"]);
    expect((await loop.proofloop("audit")).code).toBe(0);
  });

  test("is one that changes a protected file, or that the checker refuses", async () => {
    using loop = new PlannedLoop({
      contract: { workspace: { protect: ["test/total.cases"] } },
      planner: `${DISCOUNT_TESTS}; if [ $N = 1 ]; then : > test/total.cases; ${plan({ ...DISCOUNT, files: ["test/total.cases"] })}; else ${plan(DISCOUNT)}; fi`,
      checker: `if [ $N = 1 ]; then ${fails("nothing tests rounding")}; else ${PASS}; fi`,
    });
    expect((await loop.run()).json.reason).toBe("goal-met");
    expect(loop.prompt("planner", 2)).toContain("the contract protects it");
    expect(loop.prompt("planner", 3)).toContain("nothing tests rounding");
  });
});

describe.concurrent("proofloop plan", () => {
  test("shows the plan and stops, takes a remark, and leaves the run nothing to plan", async () => {
    using loop = new PlannedLoop({
      planner: `if [ $N = 1 ]; then ${PLANNER}; else ${TAX_TESTS}; ${plan(DISCOUNT, TAX)}; fi`,
    });
    const first = await loop.proofloop("plan");
    expect(first.stdout).toContain(
      "1. discount: discount takes a percentage off.\n   check: ./run-tests\n   tests: test/discount.cases\n   hidden: test/more.cases",
    );
    const { json } = await loop.proofloop("plan", "--json", "--remark", "Add tax too");
    expect(json.criteria.map(({ id }) => id)).toEqual(["discount", "tax", "goal"]);
    expect(loop.prompt("planner", 2)).toContain("Add tax too");
    expect([(await loop.proofloop("plan")).code, ...loop.allCalls()]).toEqual([0, 2, 0, 2]);
    expect((await loop.run()).json.reason).toBe("goal-met");
    expect([loop.calls("planner"), loop.landed("test/more.cases")]).toEqual([2, "a quarter off|discount 4440 25|3330"]);
    expect((await loop.proofloop("plan", "--remark", "No")).stderr).toContain("Work on this plan has begun");
  });

  test("ends with the planner's question", async () => {
    using loop = new PlannedLoop({ planner: says({ blocked: "Round up or down?" }) });
    const { code, stdout } = await loop.proofloop("plan");
    expect([code, ...loop.allCalls()]).toEqual([12, 1, 0, 0]);
    expect(stdout).toContain("goal: Round up or down?");
  });

  test.each([
    ["missing", undefined, "is missing"],
    ["empty", "\uFEFF\r\n", "is empty"],
    ["UTF-16", "A\0d\0d\0", "UTF-16"],
    ["too long", "word ".repeat(20_000), "the limit is 60,000 characters"],
  ])("refuses a spec that is %s, and writes nothing", async (_, text, cause) => {
    using loop = new PlannedLoop({ files: text ? { "SPEC.md": text } : {} });
    const { code, stderr } = await loop.proofloop("plan", "--spec", "SPEC.md", "--maker", `${loop.box}/maker`);
    expect([code, loop.sh("git status --porcelain"), ...loop.allCalls()]).toEqual([2, "", 0, 0, 0]);
    expect(stderr).toContain(cause);
  });
});

test.concurrent("with planEach, each item is planned when its turn comes, and ticked once the whole of it has passed", async () => {
  using loop = new PlannedLoop({
    files: { "TODO.md": "- [ ] Add discounts\n- [ ] Add tax\n" },
    contract: { intake: { plan: "TODO.md", planEach: true } },
    planner: `if [ $N = 1 ]; then ${PLANNER}; else cp TODO.md "$BOX/todo"; ${TAX_TESTS}; ${plan({ ...TAX, id: "discount" })}; fi`,
    maker: `if [ $N = 1 ]; then ${WRITE_DISCOUNT}; else ${WRITE_TAX}; fi`,
  });
  const result = await loop.run();
  expect(result.json.reason).toBe("goal-met");
  expect(ofType(result, "iteration-started").map(({ criterion }) => criterion)).toEqual(["discount", "discount-2"]);
  expect(loop.prompt("planner", 2)).toContain("Add tax");
  expect(loop.sh('cat "$BOX/todo"')).toBe("- [x] Add discounts\n- [ ] Add tax");
  expect(loop.landed("TODO.md")).toBe("- [x] Add discounts\n- [x] Add tax");
  loop.inClone(EVERY_COMMIT);
  expect((await loop.proofloop("merge")).code).toBe(0);
});

describe.concurrent("after a bare git init", () => {
  const planner = `mkdir -p test; cp "$BOX/run-tests" test/run.sh; printf '.PHONY: test\\ntest:\\n\\t@test/run.sh\\n' > Makefile; ${DISCOUNT_TESTS}
    ${plan({ ...DISCOUNT, files: ["Makefile", "test/run.sh", ...DISCOUNT.files] })}`;

  test.skipIf(!installed("make")).each([
    ["has no commit", "true"],
    ["has gained a first commit of its own", "git add README; git commit -qm mine"],
  ])("the check is discovered, and the work merges into a branch that %s", async (_, meanwhile) => {
    using loop = new PlannedLoop({
      project: { README: "Shop\n" },
      git: false,
      planner,
      maker: `mkdir -p src; ${WRITE_DISCOUNT}`,
      contract: { gates: [] },
    });
    loop.write({ "../box/run-tests": GREEN_SHOP["run-tests"].replace("src/*.sh;", "$(ls src/*.sh 2>/dev/null);") });
    loop.sh("git init -q");
    expect((await loop.proofloop("run", "--dry-run")).stdout).toContain("First: the planner");
    expect((await loop.run()).json.reason).toBe("goal-met");
    expect(loop.sh("git branch --list main")).toBe("");
    loop.sh(meanwhile);
    expect(await loop.proofloop("merge")).toMatchObject({ code: 0 });
    expect(loop.sh('git diff --stat HEAD; git clone -q . "$BOX/clone"; make -s -C "$BOX/clone" test')).toMatch(
      /^TAP.*1\.\.2$/s,
    );
  });
});
