import { describe, expect, test } from "bun:test";
import { criterion, FIX, IN_PLACE, Loop, PASS, spend, WANDER } from "../support/loop.ts";
import { until } from "../support/project.ts";
import { collect, hold, release, UNSAFE } from "./support.ts";

const QUICK = { PROOFLOOP_HEARTBEAT: "50ms" };

describe.concurrent("a piped run", () => {
  test("has plain lines, and a heartbeat that tells what is under way", async () => {
    using loop = new Loop({ maker: `echo Reading the sum; ${hold()}; ${FIX}`, env: QUICK });
    const run = loop.start(["run"]);
    const output = collect(run);
    await until(() => output.text.includes("Reading the sum"));
    expect(output.text).toMatch(/^ {2}still +maker \(command\) on total for \w+: "Reading the sum".*cost unknown\.$/m);
    expect((await loop.proofloop("status")).stdout).toMatch(/^Running.\nNow: maker .*"Reading the sum".*cost unknown/s);
    release(loop);
    const { code, stdout, stderr } = await run.done;
    expect([code, UNSAFE.test(stdout), stderr]).toEqual([0, false, ""]);
  });

  test("with --json has the ledger's lines and nothing else", async () => {
    using loop = new Loop({ maker: `echo Reading; sleep 0.4; ${FIX}`, env: { ...QUICK, FORCE_COLOR: "1" } });
    expect((await loop.run()).stdout).toBe(loop.read(".proofloop/loop/ledger.jsonl"));
  });

  test("has colours with FORCE_COLOR, and refuses a heartbeat that is no duration", async () => {
    using loop = new Loop();
    const { stdout } = await loop.start(["run"], { env: { FORCE_COLOR: "1" } }).done;
    expect([stdout.includes("\x1b[32mgoal-met"), stdout.includes("─")]).toEqual([true, false]);
    const refused = await loop.start(["run"], { env: { PROOFLOOP_HEARTBEAT: "often" } }).done;
    expect([refused.code, refused.stderr]).toEqual([
      2,
      expect.stringContaining("PROOFLOOP_HEARTBEAT must be a duration"),
    ]);
  });

  test("shows no secret, and nothing of a holdout", async () => {
    using loop = new Loop({
      env: { ...QUICK, API_TOKEN: "hunter2-hunter2" },
      maker: `printf '%0192d%s\\n' 0 $API_TOKEN; ${hold("a")}; printf 'Using hunter2\\033[0m-hunter2 now\\n'; ${hold("b")}; echo; echo Done; ${FIX}`,
      files: { "hidden-exam": `#!/bin/sh\necho the answer is 42; ${hold("c")}\n` },
      contract: { criteria: [criterion("total", { holdout: "./hidden-exam" })] },
    });
    const run = loop.start(["run"]);
    const output = collect(run);
    await until(() => output.text.includes("00000"));
    release(loop, "a");
    await until(() => output.text.includes("Using"));
    expect(output.text).toContain('"Using [redacted] now"');
    release(loop, "b");
    await loop.reached("at-c");
    const seen = output.text.length;
    await until(() => output.text.slice(seen).includes("checking total"));
    release(loop, "c");
    expect((await run.done).stdout).not.toMatch(/hunt|hidden-exam|the answer/);
  });
});

describe.concurrent("every ending names its reason and the next command", () => {
  const ASK = `echo '{"blocked": "Which currency?", "options": ["EUR", "USD"]}'`;
  test.each([
    ["goal-met", {}, [], "git log"],
    ["nothing-to-do", { contract: { criteria: [criterion("label")] } }, ["--if-red"], "proofloop report"],
    ["budget", { maker: WANDER, contract: { budget: { iterations: 1 } } }, [], "proofloop run --fresh"],
    ["stalled", { maker: "true" }, [], "proofloop steer"],
    ["needs-human", { maker: ASK }, [], "proofloop answer"],
    ["stopped", { files: { STOP: "" } }, [], "proofloop resume"],
  ])("%s", async (reason, settings, flags, command) => {
    using loop = new Loop(settings);
    const [run, status] = [await loop.proofloop("run", ...flags), await loop.proofloop("status")];
    for (const { stdout } of [run, status])
      expect(stdout).toMatch(new RegExp(`^${reason}: .*^Next: .*\`${command}`, "ms"));
  });

  test("only a stop that a person asked for must be lifted", async () => {
    using asked = new Loop({ maker: hold() });
    const run = asked.proofloop("run");
    await asked.reached("at-go");
    await asked.proofloop("stop");
    using halted = new Loop({ contract: { criteria: [{ ...criterion("label"), check: "exit 250" }] } });
    expect((await run).stdout).toEndWith("Next: Go on with `proofloop resume`, then `proofloop run`.\n");
    expect((await halted.proofloop("run")).stdout).toEndWith("Next: Go on with `proofloop run`.\n");
  });

  test("a refusal, before the run has started or after, and a lock that is held", async () => {
    using loop = new Loop({
      maker: `${hold()}; ${FIX}`,
      contract: { workspace: { isolation: "worktree", setup: "false" } },
    });
    const NEXT = /\nNext: See to that, then `proofloop run`.\n$/;
    expect((await loop.proofloop("run")).stderr).toMatch(NEXT);
    expect((await loop.proofloop("status")).stdout).toMatch(/^The last run was refused. The set-up `false` exited 1/);
    using other = new Loop({ maker: `${hold()}; ${FIX}`, contract: IN_PLACE });
    other.write({ stray: "" });
    expect((await other.proofloop("run")).stderr).toMatch(NEXT);
    other.sh("rm stray");
    const first = other.run();
    await other.reached("at-go");
    expect(await other.proofloop("run")).toMatchObject({
      code: 13,
      stderr: expect.stringMatching(/lock.*`proofloop status/s),
    });
    release(other);
    await first;
  });

  test("the operator's commands and their refusals pass on a contract that was named", async () => {
    using loop = new Loop();
    loop.contract({ name: "night" }, "night.md");
    for (const command of [["stop"], ["resume"], ["steer", "go on"], ["approve"], ["attempt"], ["accept"]]) {
      const { stdout, stderr } = await loop.proofloop(...command, "--contract", "night.md");
      expect(stdout + stderr).toMatch(/`proofloop \w+ --contract night\.md`/);
    }
  });

  test("the commands reach the loop of a contract that was named", async () => {
    using loop = new Loop({ maker: ASK });
    loop.contract({ name: "night" }, "at night.md");
    for (const command of [["run"], ["status"], ["answer"], ["answer", "total", "1"]]) {
      const { stdout } = await loop.proofloop(...command, "--contract", "at night.md");
      expect(stdout).toContain("`proofloop answer --contract 'at night.md' total ");
    }
  });

  test("status tells what was done, what it cost, why to believe it and what waits", async () => {
    const cost = spend({ inputTokens: 1000, usd: 0.5 });
    using loop = new Loop({
      contract: { criteria: [criterion("total"), criterion("price", { check: "test -f price" })] },
      maker: `${cost}; if [ $PROOFLOOP_CRITERION = total ]; then ${FIX}; else ${ASK}; fi`,
      checker: `${cost}; ${PASS}`,
    });
    await loop.run();
    const { stdout } = await loop.proofloop("status");
    expect(stdout).toMatch(/met +total: .*\n +check green, 2 runs.*\n +verdict pass \(read the diff: the change\)/);
    expect(stdout).toMatch(/parked +price: .*the maker asks: Which currency\?\n +1\. EUR\n +2\. USD/s);
    expect(stdout).toMatch(
      /Done: 1 of 2 criteria met, landed up to \w{8} on proofloop\/loop, ended \w+ ago.\nSpent: .*\$1\.50.\n.*`proofloop report`/,
    );
  });
});
