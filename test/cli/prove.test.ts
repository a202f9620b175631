import { describe, expect, test } from "bun:test";
import { isAlive, Project } from "../support/project.ts";

describe.concurrent("prove", () => {
  test.each([
    [["true"], 0],
    [["sh", "-c", "exit 3"], 3],
    [["sh", "-c", "kill -TERM $$"], 143],
    [["no-such-program"], 127],
    [["true && false"], 1],
  ])("%j exits %d", async (command, code) => {
    using project = new Project({}, { git: false });
    expect([(await project.proofloop("prove", "--", ...command)).code, project.exists(".proofloop")]).toEqual([
      code,
      false,
    ]);
  });

  test.if(process.platform === "linux")("death by a real-time signal is not success", async () => {
    using project = new Project();
    expect((await project.proofloop("prove", "--", "sh", "-c", "kill -34 $$")).code).toBe(162);
  });

  test("passes output through, and arguments as they are", async () => {
    using project = new Project();
    expect((await project.proofloop("prove", "--", "printf", "%s|", "a b", "$HOME", "--json")).stdout).toBe(
      "a b|$HOME|--json|",
    );
  });

  test("runs that disagree are flaky", async () => {
    using project = new Project({ check: "#!/bin/sh\nmkdir once\n" });
    expect((await project.proofloop("prove", "--times", "3", "--json", "--", "./check")).json).toMatchObject({
      exit: 251,
      runs: [0, 1, 1],
    });
  });

  test("a deadline ends the whole tree, daemons included", async () => {
    using project = new Project({
      check: "#!/bin/sh\n(perl -MPOSIX -e 'setsid; sleep 100' & echo $! > daemon)\nexec sleep 100\n",
    });
    expect([
      (await project.proofloop("prove", "--timeout", "2s", "--", "./check")).code,
      isAlive(project.read("daemon")),
    ]).toEqual([124, false]);
  });

  /** A check that leaves a server behind, which meets SIGTERM with `cleanUp`. */
  const leaving = (cleanUp) => ({
    server: `#!/bin/sh\ntrap '${cleanUp}; exit' TERM\ntouch up\nsleep 100 & wait\n`,
    check: "#!/bin/sh\n./server &\nuntil [ -e up ]; do sleep 0.05; done\n",
  });

  test("what a process starts in order to clean up may finish", async () => {
    using project = new Project(leaving("sleep 0.5 && touch cleaned"));
    expect([(await project.proofloop("prove", "--", "./check")).code, project.exists("cleaned")]).toEqual([0, true]);
  });

  test("what a process leaves behind as it ends is asked to end too", async () => {
    using project = new Project({
      ...leaving("./straggler & until [ -e late ]; do sleep 0.05; done"),
      straggler: "#!/bin/sh\ntrap ': > asked; exit' TERM\n: > late\nsleep 100 & wait\n",
    });
    expect([(await project.proofloop("prove", "--", "./check")).code, project.exists("asked")]).toEqual([0, true]);
  });

  test("a STOP file keeps the check from running", async () => {
    using project = new Project({ STOP: "" });
    expect([(await project.proofloop("prove", "--", "touch", "ran")).code, project.exists("ran")]).toEqual([
      250,
      false,
    ]);
  });

  test("records with a note, and keeps a bounded log", async () => {
    using project = new Project({ check: "#!/bin/sh\nseq 1 900000\nexit 4\n" });
    const { json } = await project.proofloop("prove", "--json", "--record", "--note", "first", "--", "./check");
    expect(JSON.parse(project.read(".proofloop/loop/ledger.jsonl"))).toMatchObject({
      type: "proof",
      exit: 4,
      note: "first",
    });
    const log = project.read(`.proofloop/loop/${json.log}`);
    expect([
      log.length < 600_000,
      log.startsWith("1\n"),
      log.endsWith("900000\n"),
      project.sh("git status --porcelain"),
    ]).toEqual([true, true, true, ""]);
  });
});
