import { describe, expect, test } from "bun:test";
import { criterion, IN_PLACE, Loop, ofType, PASS, verdict } from "../support/loop.ts";
import { changed } from "./support.ts";

const made = (id, more = {}) => criterion(id, { check: `test -f ${id}`, ...more });
const criteria = [made("one", { risk: 2 }), made("two")];
const WORK = "echo $N > $PROOFLOOP_CRITERION";
const REFUTE = verdict("fail", [{ severity: "fatal", summary: "a short cut" }]);
const against = (id, answer) => `if [ $PROOFLOOP_CRITERION = ${id} ]; then ${answer}; else ${PASS}; fi`;

describe.concurrent("work that the checker did not pass", () => {
  test.each([
    ["refuted", REFUTE, [], {}],
    ["refuted in place", REFUTE, [], IN_PLACE],
    ["escalated", verdict("escalate"), [], {}],
    ["refuted in a crew", REFUTE, ["--parallel", "2"], {}],
  ])("does not land with another criterion's: %s", async (_name, answer, flags, isolation) => {
    using loop = new Loop({ contract: { ...isolation, criteria }, maker: WORK, checker: against("one", answer) });
    const result = await loop.run(...flags);
    const [{ ref }] = ofType(result, "shelved");
    expect([result.code === 0, changed(loop), loop.sh(`git ls-tree --name-only ${ref} one`)]).toEqual([
      false,
      "two",
      "one",
    ]);
  });

  test("is given back to its next maker, and a gate that only it had mended blames nobody", async () => {
    using loop = new Loop({
      contract: { criteria, gates: ["test -f one"] },
      maker: `ls > "$BOX/found.$N"; ${WORK}`,
      checker: `if [ $N = 1 ]; then ${verdict("escalate")}; else ${PASS}; fi`,
    });
    await loop.run();
    expect(changed(loop)).toBe("two");
    expect([(await loop.proofloop("answer", "Go on")).code, changed(loop)]).toEqual([0, "one\ntwo"]);
    expect([2, 3].map((call) => /^one$/m.test(loop.read(`../box/found.${call}`)))).toEqual([false, true]);
    expect(loop.prompt("maker", 3)).toContain("It is in the files, unfinished");
  });

  test("does not land because it also turned an earlier criterion green", async () => {
    using loop = new Loop({
      contract: { criteria, budget: { stall: 1 } },
      maker: "if [ $PROOFLOOP_CRITERION = two ]; then touch one two; fi",
      checker: against("two", REFUTE),
    });
    expect([(await loop.run()).json.reason, changed(loop)]).toEqual(["stalled", ""]);
  });
});

describe.concurrent("a fatal finding beyond a verdict's own criteria", () => {
  const fatal = (more) => verdict("fail", [{ severity: "fatal", summary: "two is a stub", ...more }]);

  test.each([[{ criterion: "two" }], [{ outOfScope: true }]])("has the other verified again: %j", async (where) => {
    using loop = new Loop({
      contract: { criteria },
      maker: WORK,
      checker: `case $N in 3) ${fatal(where)};; 4) ${fatal({})};; *) ${PASS};; esac`,
    });
    expect([(await loop.run()).json.reason, loop.calls("maker")]).toEqual(["goal-met", 3]);
    expect([loop.prompt("checker", 4), loop.prompt("maker", 3)]).toEqual(
      Array(2).fill(expect.stringContaining("two is a stub")),
    );
  });

  test("fails nothing by itself, and two checkers cannot keep each other busy", async () => {
    using loop = new Loop({ contract: { criteria }, maker: WORK, checker: fatal({ outOfScope: true }) });
    expect([(await loop.run()).json.reason, loop.calls("maker"), loop.calls("checker")]).toEqual(["goal-met", 2, 4]);
  });
});
