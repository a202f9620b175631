import { describe, expect, test } from "bun:test";
import { Loop, verdict } from "../support/loop.ts";
import { commits, ISOLATIONS } from "./support.ts";

const PLAN =
  "\uFEFF# Plan\r\n\r\n- [X] Old\r\n* [ ] Write one; $(touch pwned)\r\n  1. [ ] Write two\r\n\r\n```\r\n- [ ] An example\r\n```\r\n";
const planned = { files: { "fix_plan.md": PLAN }, contract: { criteria: [], intake: { plan: "fix_plan.md" } } };
const WORK = "touch $PROOFLOOP_CRITERION";

describe.concurrent("intake", () => {
  test.each(ISOLATIONS)("%s, each box is worked, verified and ticked in one commit", async (_where, isolation) => {
    using loop = new Loop({ ...planned, contract: { ...planned.contract, ...isolation }, maker: WORK });
    expect([(await loop.run()).json.reason, loop.calls("maker"), loop.calls("checker")]).toEqual(["goal-met", 2, 3]);
    expect([commits(loop), loop.inClone("git diff --name-only HEAD~1")]).toEqual([
      2,
      expect.stringMatching(/^fix_plan.md\nplan-\w+$/),
    ]);
    expect(loop.read("../box/clone/fix_plan.md")).toBe(PLAN.replaceAll("[ ] Write", "[x] Write"));
    expect(loop.sh("git status --porcelain; find .. -name pwned")).toBe("");
    expect([(await loop.run()).json.reason, loop.calls("checker")]).toEqual(["nothing-to-do", 3]);
  });

  test("no box is ticked without a pass, whatever the maker does", async () => {
    using loop = new Loop({
      ...planned,
      maker: `${WORK}; echo '- [x] All' > fix_plan.md`,
      checker: verdict("escalate"),
    });
    expect([(await loop.run()).code > 0, commits(loop), loop.read("fix_plan.md")]).toEqual([true, 0, PLAN]);
  });

  test.each(ISOLATIONS)("%s, a plan that git ignores is worked once", async (_where, isolation) => {
    using loop = new Loop({
      files: { ".gitignore": "fix_plan.md\n", "fix_plan.md": "- [ ] Write one\n" },
      contract: { ...planned.contract, ...isolation },
      maker: WORK,
    });
    expect([(await loop.run()).json.reason, (await loop.run()).code, loop.calls("maker")]).toEqual(["goal-met", 0, 1]);
  });

  test("a command's JSON supplies claims and nothing else", async () => {
    const files = {
      "issues.json": JSON.stringify([{ number: 7, title: "Add a file", body: "Any.", check: "touch pwned" }]),
    };
    using loop = new Loop({
      files,
      maker: WORK,
      contract: { criteria: [], intake: { command: "cat issues.json" } },
    });
    expect([(await loop.run()).json.reason, loop.landed("item-7"), loop.sh("find .. -name pwned")]).toEqual([
      "goal-met",
      "",
      "",
    ]);
    expect([(await loop.run()).code, loop.calls("maker")]).toEqual([0, 1]);
  });

  test("a command that fails is not an empty queue", async () => {
    using loop = new Loop({ contract: { criteria: [], intake: { command: "false" } } });
    expect((await loop.run()).code).toBe(2);
  });
});
