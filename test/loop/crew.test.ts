import { describe, expect, test } from "bun:test";
import { criterion, Loop, ofType, spend } from "../support/loop.ts";
import { changed, ISOLATIONS } from "./support.ts";

const made = (id) => criterion(id, { check: `test -f ${id}` });
const TWO = { criteria: [made("one"), made("two")] };
/** Ends only once both makers are at work. */
const MEET = `touch "$BOX/$PROOFLOOP_CRITERION"; until [ -f "$BOX/one" ] && [ -f "$BOX/two" ]; do sleep 0.1; done`;
const WORK = `touch $PROOFLOOP_CRITERION; ${MEET}`;

describe.concurrent("a crew", () => {
  test.each(ISOLATIONS)(
    "%s works side by side under one budget, and the merged tree is proven and verified",
    async (_where, isolation) => {
      using loop = new Loop({ contract: { ...TWO, ...isolation }, maker: `${WORK}; ${spend({ usd: 0.25 })}` });
      const result = await loop.run("--parallel", "3");
      const tree = loop.sh("git rev-parse proofloop/loop^{tree}");
      const { iterations, spent, criteria } = await loop.status();
      expect([result.json.reason, iterations, spent.usd, changed(loop)]).toEqual(["goal-met", 2, 0.5, "one\ntwo"]);
      expect(criteria.flatMap(({ proof, verdict }) => [proof.tree, verdict.tree])).toEqual(Array(4).fill(tree));
    },
  );

  test("a conflict keeps both sides, and is not landed", async () => {
    using loop = new Loop({
      contract: { ...TWO, budget: { iterations: 2 } },
      maker: `echo $PROOFLOOP_CRITERION > shared; ${WORK}`,
    });
    const result = await loop.run("--parallel", "2");
    const { ref } = ofType(result, "kept").find(({ summary }) => summary.startsWith("Not landed"));
    expect([result.json.reason, loop.sh(`git show proofloop/loop:shared ${ref}:shared`), changed(loop)]).toEqual([
      "budget",
      "one\ntwo",
      "one\nshared",
    ]);
  });

  test("a lane is guarded like any attempt", async () => {
    using loop = new Loop({
      contract: { ...TWO, budget: { iterations: 2 }, workspace: { protect: ["src"] } },
      maker: `${WORK}; rm src/label.sh`,
    });
    const result = await loop.run("--parallel", "2");
    expect([ofType(result, "set-aside").length, changed(loop)]).toEqual([2, ""]);
  });

  test("after a crash, what the lanes hold is judged", async () => {
    using loop = new Loop({ contract: TWO, maker: `${WORK}; touch "$BOX/working"; exec sleep 100` });
    const first = loop.start(["run", "--parallel", "2"]);
    await loop.reached("working");
    first.child.kill("SIGKILL");
    await first.done;
    const result = await loop.run();
    const lost = ofType(result, "call-ended").filter(({ ended }) => ended === "crashed");
    expect([result.json.reason, loop.calls("maker"), lost.length, (await loop.status()).iterations]).toEqual([
      "goal-met",
      2,
      2,
      2,
    ]);
  });

  test("unreviewed work pauses the loop until it is merged", async () => {
    using loop = new Loop({ contract: { ...TWO, budget: { unreviewed: 1 } }, maker: "touch $PROOFLOOP_CRITERION" });
    expect([(await loop.run()).code, loop.calls("maker")]).toEqual([12, 1]);
    loop.sh("git merge -q proofloop/loop");
    expect((await loop.run()).code).toBe(0);
  });
});
