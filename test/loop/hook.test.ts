import { describe, expect, test } from "bun:test";
import { FIX, Loop } from "../support/loop.ts";

const stop = async (loop, said = "Done.", env = {}, event = {}) => {
  const { code, json } = await loop.start(["hook"], {
    env,
    input: JSON.stringify({ cwd: loop.dir, last_assistant_message: said, ...event }),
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

  test("holds one session, and judges nothing while that has a background task", async () => {
    using loop = new Loop();
    const as = (session_id, ...background_tasks) => stop(loop, "Done.", {}, { session_id, background_tasks });
    expect((await as("first")).decision).toBe("block");
    const ledger = loop.read(".proofloop/loop/ledger.jsonl");
    loop.sh(FIX);
    expect([await as("second"), await as("second"), await as("first", { status: "running" })]).toEqual([
      { systemMessage: expect.stringContaining("Another session") },
      undefined,
      { systemMessage: expect.stringContaining("not proven yet") },
    ]);
    expect(loop.read(".proofloop/loop/ledger.jsonl")).toBe(ledger);
    expect((await as("first", { status: "completed" })).systemMessage).toContain("goal-met");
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

  test("integrate leaves linked settings linked, and private ones private", async () => {
    using loop = new Loop({ files: { "shared/claude.json": "{}" } });
    loop.sh("chmod 600 shared/claude.json; mkdir .claude; ln -s ../shared/claude.json .claude/settings.json");
    await loop.proofloop("integrate", "claude-code", "--write");
    expect(loop.read("shared/claude.json")).toContain(" hook");
    expect(loop.sh("find .claude -type l; find shared -perm 600")).toBe(".claude/settings.json\nshared/claude.json");
  });

  test("integrate does not rewrite settings that are not UTF-8", async () => {
    using loop = new Loop({ files: { ".claude/settings.json": Buffer.from('{ "name": "café" }', "latin1") } });
    const { code, stderr } = await loop.proofloop("integrate", "claude-code", "--write");
    expect([code, stderr]).toEqual([2, expect.stringContaining("left alone")]);
    expect(loop.sh("git status --porcelain")).toBe("");
  });

  test("without git, hooks, skills and servers all go beside the contract", async () => {
    using loop = new Loop({ git: false });
    for (const args of ["integrate claude-code --write", "skills new release Releases", "tools new notes"])
      await loop.start(args.split(" "), { cwd: "src" }).done;
    expect(
      [".claude/settings.json", ".agents/skills/release", ".mcp.json"].filter((path) => !loop.exists(path)),
    ).toEqual([]);
  });
});
