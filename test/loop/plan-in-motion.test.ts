// A plan while people, crews and other work change the tree around it.
import { describe, expect, test } from "bun:test";
import { IN_PLACE, ofType, PASS, verdict } from "../support/loop.ts";
import {
  cases,
  DISCOUNT,
  DISCOUNT_TESTS,
  discountIs,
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

const VISIBLE = { ...DISCOUNT, hidden: [] };
const BOTH = `${DISCOUNT_TESTS}; ${TAX_TESTS}; ${plan(VISIBLE, TAX)}`;
const NO_DEBUG = ["./run-tests", "test ! -e src/debug.sh"];
const budget = (iterations, stall = 1) => ({ iterations, stall });
const referee = (script) => `if [ $PROOFLOOP_ROLE = referee ]; then ${script}; else ${PASS}; fi`;
const DENY = says({ ruling: "deny", reason: "The goal asks for it." });
const allow = (quote) => says({ ruling: "allow", quote, reason: "Nobody asked for that." });
const GREEDY = cases("more", "refuses|discount 1 200|too much");

describe.concurrent("while a planner's tests fail", () => {
  const commit = `git worktree add -q "$BOX/theirs" proofloop/loop; cd "$BOX/theirs"; touch NOTES; git add NOTES; git commit -qm notes; cd "$OLDPWD"; git worktree remove "$BOX/theirs"`;

  test.each([
    ["commit", {}, commit],
    ["commit in place", IN_PLACE, "touch NOTES; git add NOTES; git commit -qm notes"],
  ])("a person's %s does not let work land that breaks another gate", async (_, place, change) => {
    using loop = new PlannedLoop({
      contract: { gates: NO_DEBUG, ...place },
      maker: `case $N in 1) touch src/debug.sh; ${says({ blocked: "Which?" })};; 2) ${WRITE_DISCOUNT};; *) rm src/debug.sh;; esac`,
    });
    await loop.run();
    loop.sh(change);
    await loop.proofloop("answer", "Any", "--later");
    expect([(await loop.run()).json.reason, loop.landed("src/debug.sh")]).toEqual(["goal-met", undefined]);
  });

  test("a person's commit in place does not leave them in the way of the next criterion", async () => {
    using loop = new PlannedLoop({
      planner: BOTH,
      maker: `[ $PROOFLOOP_CRITERION != tax ] || ${WRITE_TAX}`,
      contract: { ...IN_PLACE, budget: budget(1, 2) },
    });
    await loop.run();
    loop.write({ NOTES: "Mine\n", "loop-contract.md": loop.read("loop-contract.md").replace(":1,", ":9,") });
    loop.sh("git add NOTES loop-contract.md; git commit -qm notes");
    expect((await loop.run("--accept-contract")).json.reason).toBe("stalled");
    expect([loop.inClone("./run-tests >/dev/null; ls test"), loop.read("NOTES")]).toEqual([
      "tax.cases\ntotal.cases",
      "Mine\n",
    ]);
  });

  test("accept frees one after another criterion has had its turn", async () => {
    const change = `${discountIs("899")}; ${cases("discount", "a tenth off|discount 1000 10|899")}`;
    using loop = new PlannedLoop({
      planner: BOTH,
      maker: `if [ $PROOFLOOP_CRITERION = tax ]; then ${WRITE_TAX}; else ${change}; fi`,
      checker: referee(DENY),
      contract: { budget: budget(6) },
    });
    expect((await loop.run()).json.reason).toBe("stalled");
    expect((await loop.proofloop("accept")).code).toBe(0);
    expect([(await loop.run()).json.reason, loop.landed("test/discount.cases")]).toEqual([
      "goal-met",
      expect.stringContaining("899"),
    ]);
  });
});

describe.concurrent("a crew on a plan", () => {
  test("may add to the planner's tests, and keeps work that conflicts for its next turn", async () => {
    const first = `echo "# $PROOFLOOP_CRITERION" > NOTES; touch "own-$PROOFLOOP_CRITERION"`;
    const more = `[ $PROOFLOOP_CRITERION != discount ] || echo 'none off|discount 5 0|5' >> test/discount.cases`;
    const fee = { id: "fee", claim: "fee is 5.", files: ["test/fee.cases"] };
    using loop = new PlannedLoop({
      planner: `${DISCOUNT_TESTS}; ${TAX_TESTS}; ${cases("fee", "a fee|fee|5")}; ${plan(VISIBLE, TAX, fee)}`,
      maker: `if [ $PROOFLOOP_CRITERION = fee ]; then echo 'fee() { echo 5; }' > src/fee.sh
elif [ -e NOTES ]; then echo both > NOTES
else ${first}; ${more}; ${MAKER}; fi`,
    });
    const result = await loop.run("--parallel", "3");
    expect(ofType(result, "iteration-ended").map(({ criterion, outcome }) => `${criterion} ${outcome}`)).toEqual([
      "discount verified",
      "tax conflict",
      "fee verified",
      "tax verified",
    ]);
    expect([result.json.reason, loop.landed("own-tax")]).toEqual(["goal-met", ""]);
  });

  test("has the referee read hidden tests before they stall a criterion", async () => {
    using loop = new PlannedLoop({
      planner: `${DISCOUNT_TESTS}; ${GREEDY}; ${TAX_TESTS}; ${plan(DISCOUNT, TAX)}`,
      maker: `[ $PROOFLOOP_CRITERION != tax ] || [ -e first ] || { touch first; echo 'tax() { :; }' > src/tax.sh; exit; }; ${MAKER}`,
      checker: referee(allow("total is right")),
      contract: { budget: budget(8) },
    });
    expect((await loop.run("--parallel", "2")).json.reason).toBe("goal-met");
  });
});

describe.concurrent("hidden tests", () => {
  test("that the referee upheld are read again after a person's word", async () => {
    using loop = new PlannedLoop({
      planner: `${DISCOUNT_TESTS}; ${GREEDY}; ${plan(DISCOUNT)}`,
      checker: referee(allow("Nothing is refused")),
      contract: { budget: budget(6) },
    });
    expect((await loop.run()).json.reason).toBe("stalled");
    await loop.proofloop("steer", "Nothing is refused.");
    expect((await loop.run()).json.reason).toBe("goal-met");
  });

  test("do not reach the maker in the question that a person answers", async () => {
    const doubt = verdict("escalate", [{ severity: "major", summary: "Should 4440 less a quarter be 3330?" }]);
    using loop = new PlannedLoop({ checker: `if [ $N = 1 ]; then ${doubt}; else ${PASS}; fi` });
    await loop.run();
    await loop.proofloop("answer", "Round down", "--later");
    expect((await loop.run()).json.reason).toBe("goal-met");
    expect(loop.prompt("checker", 2)).toContain("Should 4440");
    expect(loop.prompt("maker", 1)).toContain("Round down");
    expect(loop.prompt("maker", 1)).not.toContain("4440");
  });

  test("that the check does not run go back to the planner", async () => {
    const astray = `mkdir test/hidden; mv test/more.cases test/hidden; ${plan({ ...DISCOUNT, hidden: ["test/hidden/more.cases"] })}`;
    using loop = new PlannedLoop({ planner: `if [ $N = 1 ]; then ${DISCOUNT_TESTS}; ${astray}; else ${PLANNER}; fi` });
    await loop.proofloop("plan");
    expect(loop.allCalls()).toEqual([2, 0, 1]);
    expect(loop.prompt("planner", 2)).toContain("does not run the hidden tests");
    expect(loop.gitHolds("4440")).toBe(false);
  });
});

test.concurrent("a changed goal is planned anew, also after a maker has worked on the whole of the old one", async () => {
  using loop = new PlannedLoop({
    files: { "test/old.cases": "labels show euros|label 7|EUR 7\n" },
    planner: `[ $N -le 3 ] || { ${PLANNER}; }`,
    maker: `if [ $N = 1 ]; then :; else ${WRITE_DISCOUNT}; fi`,
    contract: { budget: budget(6) },
  });
  expect((await loop.run()).json.reason).toBe("stalled");
  loop.write({ "loop-contract.md": `${loop.read("loop-contract.md")}It has discounts.\n` });
  expect([(await loop.run("--accept-contract")).json.reason, loop.landed("test/discount.cases")]).toEqual([
    "goal-met",
    expect.stringContaining("900"),
  ]);
});

describe.concurrent("a planner's file that other work has changed too", () => {
  test("keeps what an interactive agent has written in it", async () => {
    const old = "first|echo 1|1\nsecond|echo 2|2\nthird|echo 3|3\n";
    using loop = new PlannedLoop({
      files: { "test/all.cases": old },
      planner: `echo 'a tenth off|discount 1000 10|900' >> test/all.cases; ${plan({ ...VISIBLE, files: ["test/all.cases"] })}`,
    });
    loop.write({ "test/all.cases": `its own|echo 0|0\n${old}` });
    await loop.start(["hook"], { input: JSON.stringify({ cwd: loop.dir }) }).done;
    expect(loop.read("test/all.cases")).toBe(`its own|echo 0|0\n${old}a tenth off|discount 1000 10|900\n`);
  });

  test("keeps the source that has landed beside its inline tests", async () => {
    const tests = "#[cfg(test)]\\nmod tests {\\n    #[test]\\n    fn fee() {}\\n}\\n";
    using loop = new PlannedLoop({
      files: { "src/lib.rs": "fn total() {}\n" },
      planner: `${DISCOUNT_TESTS}; ${TAX_TESTS}; printf '${tests}' >> src/lib.rs; ${plan(VISIBLE, { ...TAX, files: [...TAX.files, "src/lib.rs"] })}`,
      maker: `[ $N != 1 ] || echo 'fn discount() {}' >> src/lib.rs; ${MAKER}`,
    });
    expect((await loop.run()).json.reason).toBe("goal-met");
    expect(loop.landed("src/lib.rs")).toMatch(/fn discount\(\)[^#]*#\[cfg\(test\)\]/);
  });
});
