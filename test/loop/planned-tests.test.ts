import { describe, expect, test } from "bun:test";
import { ofType, PASS } from "../support/loop.ts";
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
  WRITE_DISCOUNT,
} from "../support/planning.ts";

const SECRET = "4440 25";
const referee = (reply) => `if [ $PROOFLOOP_ROLE = referee ]; then ${says(reply)}; else ${PASS}; fi`;
const ALLOW = { ruling: "allow", quote: "total is right", reason: "Nobody asked for that." };
const isInLoopFolder = (loop) => loop.sh(`grep -rl '${SECRET}' .proofloop .git || true`) !== "";

describe.concurrent("hidden tests", () => {
  test("catch a hard-coded answer, and stay out of git, the ledger and the maker's prompt", async () => {
    using loop = new PlannedLoop({
      // Its first reply is no plan, so nothing names the files that it has left.
      planner: `${DISCOUNT_TESTS}; cat test/more.cases; [ $N = 1 ] || ${plan(DISCOUNT)}`,
      maker: `echo "# $N" > src/note.sh; ${discountIs("900")}`,
      checker: referee({ ruling: "deny", reason: "It is hard-coded." }),
    });
    const result = await loop.run();
    expect([result.json.reason, loop.calls("maker"), ofType(result, "landed")]).toEqual(["stalled", 3, []]);
    expect(loop.prompt("maker", 3)).toContain("a hidden test fails");
    expect(loop.prompt("maker", 3)).not.toContain("4440");
    expect(loop.prompt("checker", 2)).toContain("gave 900, not 3330");
    expect([loop.gitHolds(SECRET), isInLoopFolder(loop)]).toEqual([false, false]);
    expect((await loop.proofloop("status")).stdout).toContain("1 file that the maker cannot see: a test fails");
    expect([(await loop.run()).json.reason, loop.calls("checker")]).toEqual(["stalled", 2]);
  });

  test("stay out of git after a crash in the planner's call, and a plan outlives a crash in its review", async () => {
    const pause = (name) => `if [ $N = 1 ]; then touch "$BOX/${name}"; sleep 60; fi`;
    using loop = new PlannedLoop({
      planner: `${DISCOUNT_TESTS}; ${pause("planning")}; ${plan(DISCOUNT)}`,
      checker: `${pause("reviewing")}; ${PASS}`,
    });
    for (const moment of ["planning", "reviewing"]) {
      const { child, done } = loop.start(["run"]);
      await loop.reached(moment);
      child.kill("SIGKILL");
      await done;
    }
    expect(loop.gitHolds(SECRET)).toBe(false);
    expect([(await loop.run()).json.reason, loop.calls("planner")]).toEqual(["goal-met", 2]);
    expect(loop.landed("test/more.cases")).toContain(SECRET);
  });

  test("that ask for more than the goal does are dropped by the referee, and the others land", async () => {
    const hidden = ["test/more.cases", "test/greedy.cases"];
    using loop = new PlannedLoop({
      planner: `${DISCOUNT_TESTS}; ${cases("greedy", "refuses|discount 1 200|too much")}; ${plan({ ...DISCOUNT, hidden })}`,
      checker: referee(ALLOW),
    });
    expect((await loop.run()).json.reason).toBe("goal-met");
    expect(loop.inClone("./run-tests > /dev/null; ls test")).toBe("discount.cases\nmore.cases\ntotal.cases");
  });

  test("that have gone are never taken to have passed", async () => {
    using loop = new PlannedLoop({ maker: discountIs("900") });
    await loop.proofloop("plan");
    loop.sh('find "$HOME" -type d -name hidden -prune -exec rm -r {} +');
    expect((await loop.run()).json).toMatchObject({
      reason: "needs-human",
      detail: expect.stringContaining("hidden tests are not in"),
    });
  });
});

describe.concurrent("a planner's visible tests", () => {
  const SCRIPT = "test/discount.test.sh";
  const planner = `printf '%s\\n' '. src/discount.sh' '[ "$(discount 1000 10)" = 900 ]' > ${SCRIPT}; ${plan({ ...DISCOUNT, files: [SCRIPT], hidden: [] })}`;
  const files = {
    "src/discount.sh": "discount() { :; }\n",
    "test/all.sh": '#!/bin/sh -e\nfor file in test/*.test.sh; do sh -e "$file"; done\n',
    "test/a.test.sh": "true\n",
  };

  test("cannot be weakened beside a real fix, on any word of the goal's", async () => {
    using loop = new PlannedLoop({
      planner,
      files,
      contract: { gates: ["test/all.sh"] },
      maker: `${WRITE_DISCOUNT}; [ $N != 1 ] || echo true > ${SCRIPT}`,
      checker: referee(ALLOW),
    });
    const result = await loop.run();
    expect(ofType(result, "set-aside").map(({ violations }) => violations[0].rule)).toEqual(["planned-test-changed"]);
    expect([result.json.reason, loop.landed(SCRIPT)]).toEqual(["goal-met", expect.stringContaining("900")]);
  });

  test("are changed on a person's word", async () => {
    using loop = new PlannedLoop({
      planner,
      files,
      contract: { gates: ["test/all.sh"] },
      maker: `${discountIs("899")}; sed -i.bak s/900/899/ ${SCRIPT}; rm ${SCRIPT}.bak`,
      checker: referee({ ...ALLOW, quote: "It must be 899" }),
    });
    expect((await loop.run()).json.reason).toBe("stalled");
    await loop.proofloop("steer", "It must be 899.");
    expect((await loop.run()).json.reason).toBe("goal-met");
  });

  test("may change an existing test where the goal calls for it", async () => {
    using loop = new PlannedLoop({
      planner: `${cases("total", "a total has a fee|total 250 3|800")}; ${plan({ id: "fee", claim: "A total has a fee.", files: ["test/total.cases"] })}`,
      maker: `echo 'total() { echo $(($1 * $2 + 50)); }' > src/total.sh`,
    });
    expect([(await loop.run()).json.reason, ...loop.allCalls()]).toEqual(["goal-met", 1, 1, 3]);
    expect((await loop.proofloop("status")).stdout).toContain("test/total.cases, by the planner");
  });
});

describe.concurrent("grading", () => {
  const maker = `${MAKER}; echo 'unused() { :; }' >> src/total.sh; echo '# Why' > src/comment.sh; echo Hello > README.md`;

  test("names each hunk whose loss no test notices, to the checker and in the report", async () => {
    using loop = new PlannedLoop({ planner: PLANNER, maker });
    expect(ofType(await loop.run(), "graded")).toMatchObject([{ hunks: 2, tried: 2 }]);
    expect(loop.prompt("checker", 2)).toContain("src/total.sh:2  unused() { :; }");
    const { stdout } = await loop.proofloop("report", "--format", "json", "--out", "-");
    expect(JSON.parse(stdout).untested).toMatchObject([{ criterion: "discount", file: "src/total.sh", line: 2 }]);
    expect(loop.landed("src/discount.sh")).toContain("100");
  });

  test.each([{ budget: { gradeTime: "1ms" } }, { production: true }])("tries nothing with %j", async (contract) => {
    using loop = new PlannedLoop({ maker, contract });
    expect(ofType(await loop.run(), "graded")).toMatchObject([{ hunks: 2, tried: 0, untested: [] }]);
  });
});
