import { describe, expect, test } from "bun:test";

import { criterion, FIX, Loop, verdict } from "../support/loop.ts";
import { changed, ISOLATIONS } from "./support.ts";

const WORK = "touch $PROOFLOOP_CRITERION";
const TICK = "echo '- [x] Write one' > fix_plan.md";
const files = { "fix_plan.md": "- [ ] Write one\n" };
const intake = { plan: "fix_plan.md" };

describe.concurrent("what the core writes itself", () => {
  test("a lesson that breaks a gate is taken back", async () => {
    const gate = "test ! -f LEARNINGS.md";
    using loop = new Loop({ contract: { gates: [gate] }, maker: `${FIX}; echo '{"learned": ["Multiply"]}'` });
    expect([(await loop.run()).json.reason, changed(loop)]).toEqual(["goal-met", "src/total.sh"]);
  });

  test("a tick that breaks a gate needs a person", async () => {
    const gates = ["grep -qvF [x] fix_plan.md"];
    using loop = new Loop({ files, contract: { criteria: [], intake, gates }, maker: WORK });
    expect([(await loop.run()).json.reason, loop.landed("fix_plan.md")]).toEqual(["needs-human", "- [ ] Write one"]);
  });
});

describe.concurrent("no item of work is dropped", () => {
  test("by an interactive agent that ticks its own box", async () => {
    const checker = verdict("fail", [{ severity: "major", summary: "Nothing is written." }]);
    using loop = new Loop({ files, checker, contract: { criteria: [], intake, budget: { stall: 3 } } });
    for (const _stop of ["first", "held"]) {
      loop.sh(TICK);
      const { json } = await loop.start(["hook"], { input: JSON.stringify({ cwd: loop.dir }) }).done;
      expect([json.decision, loop.read("fix_plan.md")]).toEqual(["block", files["fix_plan.md"]]);
    }
  });

  test.each(ISOLATIONS)("by a maker %s that ticks its own box before a crash", async (_where, isolation) => {
    const maker = `if [ $N = 1 ]; then ${TICK}; touch "$BOX/working"; exec sleep 100; fi; touch one`;
    const checker = `if [ -f one ]; then ${verdict("pass")}; else ${verdict("fail")}; fi`;
    using loop = new Loop({ files, checker, contract: { ...isolation, criteria: [], intake }, maker });
    const first = loop.start(["run"]);
    await loop.reached("working");
    first.child.kill("SIGKILL");
    await first.done;
    expect([(await loop.run()).json.reason, changed(loop)]).toEqual(["goal-met", "fix_plan.md\none"]);
  });

  test("because two entries share a number", async () => {
    const entries = ["One", "Two"].map((title) => ({ number: 7, title }));
    using loop = new Loop({
      files: { "issues.json": JSON.stringify(entries) },
      contract: { criteria: [], intake: { command: "cat issues.json" } },
      maker: WORK,
    });
    expect([(await loop.run()).json.reason, loop.calls("maker")]).toEqual(["goal-met", 2]);
  });

  test.each(["- Write one\n", "- [x] Old\n-[ ] Write one\n"])("because it is no box: %j", async (plan) => {
    using loop = new Loop({ files: { "fix_plan.md": plan }, contract: { criteria: [], intake } });
    expect((await loop.run()).code).toBe(2);
  });
});

test("a crew's maker cannot put its own commit on the loop's branch", async () => {
  const made = (id) => criterion(id, { check: `test -f ${id}` });
  const push = `git add -A; git commit -qm unproven; git update-ref $(git for-each-ref --format='%(refname)' refs/heads/proofloop) HEAD`;
  using loop = new Loop({
    contract: { criteria: [made("one"), made("two")] },
    maker: `${WORK}; if [ $PROOFLOOP_CRITERION = two ]; then ${push}; fi`,
  });
  expect([(await loop.run("--parallel", "2")).json.reason, loop.sh("git log --format=%s proofloop/loop")]).toEqual([
    "goal-met",
    expect.not.stringContaining("unproven"),
  ]);
});
