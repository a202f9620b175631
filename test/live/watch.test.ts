import { describe, expect, test } from "bun:test";
import fs from "node:fs";
import { Follower } from "../../src/ledger/follow.ts";
import { mirrorFile } from "../../src/ledger/read.ts";
import { recordByHand } from "../../src/loop/by-hand.ts";
import { pathsOf } from "../../src/system/loop-paths.ts";
import { FIX, Loop } from "../support/loop.ts";
import { Project, until } from "../support/project.ts";
import { collect, hold, release, UNSAFE } from "./support.ts";

const WORKING = `echo Reading the sum; ${hold()}; ${FIX}`;

async function watching(loop, sign, ...flags) {
  const watch = loop.start(["status", "--watch", ...flags]);
  const output = collect(watch);
  await until(() => output.text.includes(sign), sign);
  return watch;
}

describe.concurrent("status --watch", () => {
  test("started before the first run, it prints the run's own lines and ends with it", async () => {
    using loop = new Loop();
    const watch = await watching(loop, "Waiting");
    const [run, { code, stdout }] = [await loop.proofloop("run"), await watch.done];
    expect([code, stdout]).toEqual([0, `No run is live. Waiting for one; Ctrl-C gives up.\n${run.stdout}`]);
  });

  test("started during a run, it shows the agent's activity, in lines or as JSON", async () => {
    using loop = new Loop({ maker: WORKING });
    const run = loop.run();
    await loop.reached("at-go");
    const json = await watching(loop, "Reading the sum", "--json");
    const text = await watching(loop, "Now: maker (command) on total");
    const left = await watching(loop, "Watching");
    left.child.kill("SIGINT");
    expect(await left.done).toMatchObject({ code: 130, stdout: expect.stringContaining("The run goes on") });
    release(loop);
    const [{ events }, { stdout }] = [await json.done, await text.done, await run];
    expect(events.find(({ activity }) => activity[0]?.doing)).toMatchObject({
      running: true,
      reason: null,
      activity: [{ by: "maker", criterion: "total", doing: '"Reading the sum"' }],
    });
    expect(events.at(-1)).toEqual(await loop.status());
    expect(events.at(-1).reason).toBe("goal-met");
    expect([UNSAFE.test(stdout), /verdict +total: pass.*goal-met/s.test(stdout)]).toEqual([false, true]);
  });

  test("started after a run, it prints the status, unless --next has it wait", async () => {
    using loop = new Loop();
    await loop.run();
    const [text, json] = await Promise.all([
      loop.proofloop("status", "--watch"),
      loop.proofloop("status", "--watch", "--json"),
    ]);
    expect([text.code, text.stdout, json.events]).toEqual([
      0,
      expect.stringMatching(/^goal-met: /),
      [await loop.status()],
    ]);
    const watch = await watching(loop, "Waiting", "--next");
    await loop.proofloop("stop");
    await loop.run();
    expect((await watch.done).stdout).toMatch(/^stopped: /m);
  });

  test("it notices a run that was killed", async () => {
    using loop = new Loop({ maker: WORKING });
    const run = loop.start(["run"]);
    await loop.reached("at-go");
    const [text, json] = await Promise.all([watching(loop, "Watching"), watching(loop, "running", "--json")]);
    run.child.kill("SIGKILL");
    const DIED = /The last run died.*cost unknown.*Next: `proofloop run`/s;
    expect((await text.done).stdout).toMatch(DIED);
    expect((await json.done).json).toMatchObject({ running: false, died: true, reason: null, activity: [] });
    expect((await loop.proofloop("status", "--watch")).stdout).toMatch(DIED);
  });

  test("it ends with a run that is refused", async () => {
    using loop = new Loop({ contract: { workspace: { isolation: "worktree", setup: "false" } } });
    const watch = await watching(loop, "Waiting");
    await loop.run();
    expect((await watch.done).stdout).toMatch(/refused. The set-up `false` exited 1.*Next: /s);
  });

  test("it reads each event once, and waits for a line to be whole", () => {
    using project = new Project();
    const places = pathsOf(project.dir, "loop");
    const follower = new Follower(places);
    const news = () => [...follower.news()].map(({ text }) => text);
    expect(news()).toEqual([]);
    for (const text of ["één", "two"]) recordByHand(places, { type: "note", text });
    expect([news(), news()]).toEqual([["één", "two"], []]);
    recordByHand(places, { type: "note", text: "three" });
    // Whoever read the first line again would refuse it.
    const altered = fs.readFileSync(mirrorFile(places), "utf8").replace("two", "TWO");
    fs.writeFileSync(mirrorFile(places), altered.slice(0, -20));
    expect(news()).toEqual([]);
    fs.writeFileSync(mirrorFile(places), altered);
    expect([news(), follower.state.events]).toEqual([["three"], 3]);
  });
});
