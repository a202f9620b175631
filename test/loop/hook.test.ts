import { describe, expect, test } from "bun:test";
import { FIX, Loop } from "../support/loop.ts";

const stop = async (loop, said = "Done.", env = {}) => {
  const { code, json } = await loop.start(["hook"], {
    env,
    input: JSON.stringify({ cwd: loop.dir, last_assistant_message: said }),
  }).done;
  expect(code).toBe(0);
  return json;
};

describe.concurrent("the Stop hook", () => {
  test("holds the agent while the check is red, sets a cheat aside, and releases it once verified", async () => {
    using loop = new Loop();
    loop.sh("sed -i.bak 's/= 750/= 250/' test/total.sh; rm test/total.sh.bak");
    expect(await stop(loop)).toMatchObject({ decision: "block", reason: expect.stringContaining("set aside") });
    expect([(await stop(loop)).decision, loop.sh("git status --porcelain")]).toEqual(["block", ""]);
    loop.sh(FIX);
    expect((await stop(loop)).systemMessage).toContain("goal-met");
    expect([loop.calls("maker"), loop.calls("checker"), loop.sh("git diff --name-only main HEAD")]).toEqual([
      0,
      1,
      "src/total.sh",
    ]);
    loop.write({ "notes.txt": "later work" });
    expect([await stop(loop), loop.sh("git status --porcelain")]).toEqual([undefined, "?? notes.txt"]);
  });

  test("releases it when the budget ends, or with its question", async () => {
    using loop = new Loop({ contract: { budget: { iterations: 1 } } });
    await stop(loop);
    expect((await stop(loop)).systemMessage).toContain("budget");
    loop.contract({});
    await stop(loop);
    expect((await stop(loop, '{"blocked": "Which currency?"}')).systemMessage).toContain("Which currency?");
  });

  test("does nothing inside a run, and never holds an agent over a broken contract", async () => {
    using loop = new Loop({ contract: { budgt: 1 } });
    expect(await stop(loop, "", { PROOFLOOP_ROLE: "checker" })).toBeUndefined();
    expect(await stop(loop)).toEqual({ systemMessage: expect.stringContaining("not proven") });
  });

  test("integrate writes only on request, once, and keeps what the settings had", async () => {
    using loop = new Loop({ files: { ".claude/settings.json": '{\n  // mine\n  "model": "x"\n}\n' } });
    await loop.proofloop("integrate", "claude-code");
    expect(loop.sh("git status --porcelain")).toBe("");
    for (const _time of [1, 2]) await loop.proofloop("integrate", "claude-code", "--write");
    expect(loop.read(".claude/settings.json").match(/\/\/ mine|proofloop hook/g)).toEqual([
      "// mine",
      "proofloop hook",
    ]);
  });
});
