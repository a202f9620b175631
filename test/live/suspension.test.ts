import { describe, expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { apply } from "../../src/ledger/fold.ts";
import { emptyState } from "../../src/ledger/state.ts";
import { longCampaign } from "../report/long-campaign.ts";
import { FIX, Loop } from "../support/loop.ts";
import { installed, isAlive, until } from "../support/project.ts";
import { Terminal } from "../support/terminal.ts";
import { hold, release } from "./support.ts";

/** Notes its own id, and that of a helper which has left its session. */
const FAMILY = `perl -e 'use POSIX; setsid; sleep 120' >/dev/null 2>&1 & echo $$ $! > "$BOX/family"; ${hold()}`;
const family = (loop) => loop.read("../box/family").trim().split(" ");
const isStopped = (pid) => spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout.startsWith("T");

async function suspended(loop, terminal, command) {
  await terminal.type(command);
  await loop.reached("at-go");
  terminal.press("C-z");
  await terminal.shows("Stopped");
  await until(() => family(loop).every(isStopped), "the descendants to stop");
}

describe.if(installed("tmux") && installed("perl"))("Ctrl-Z", () => {
  test.each(["run", "run --json"])("stops the agents of %s too, and fg continues them", async (command) => {
    using loop = new Loop({ maker: `${FAMILY}; ${FIX}` });
    using terminal = new Terminal(loop);
    await suspended(loop, terminal, `$PROOFLOOP ${command}`);
    expect(await loop.status()).toMatchObject({ running: true, suspended: true, activity: [{ by: "core" }] });
    expect((await loop.proofloop("status")).stdout).toMatch(/^Suspended.*Next: Go on with `fg`/s);
    await terminal.type("fg; echo exit=$?");
    await until(() => !family(loop).some(isStopped), "the descendants to go on");
    release(loop);
    await terminal.shows("exit=0");
    expect(await loop.status()).toMatchObject({ reason: "goal-met", suspended: false, iterations: 1 });
  });

  test("is named by a stop, which has to wait for it", async () => {
    using loop = new Loop({ maker: FAMILY });
    using terminal = new Terminal(loop);
    await suspended(loop, terminal, "$PROOFLOOP run");
    expect((await loop.proofloop("stop")).stdout).toMatch(/suspended.*`fg`/);
    await terminal.type("fg; echo exit=$?");
    await terminal.shows("exit=250");
  });

  test("brings no deadline nearer", async () => {
    using loop = new Loop({ files: { slow: `#!/bin/sh\n${FAMILY}\n` } });
    using terminal = new Terminal(loop);
    await suspended(loop, terminal, "$PROOFLOOP prove --timeout 5s -- ./slow");
    await Bun.sleep(5000);
    release(loop);
    await terminal.type("fg; echo exit=$?");
    expect(await terminal.shows(/exit=\d/)).toContain("exit=0");
  });

  test.each(["TERM", "KILL"])("leaves no agent behind if SIG%s follows", async (signal) => {
    using loop = new Loop({ maker: `exec 2>/dev/null; trap 'touch "$BOX/asked"; exit' TERM; ${FAMILY}` });
    using terminal = new Terminal(loop);
    await suspended(loop, terminal, "$PROOFLOOP run");
    await terminal.type(`kill -${signal} %1`);
    await until(() => !family(loop).some(isAlive), "the descendants to end");
    expect(loop.exists("../box/asked")).toBe(true);
  });
});

test("the time of a suspension is not running time", () => {
  const state = emptyState();
  for (const event of longCampaign({ iterations: 1, criteria: 1, text: "" }).take(2)) apply(state, event);
  const seconds = { "run-suspended": 5, "run-continued": 3600, "run-ended": 3604 };
  for (const [type, second] of Object.entries(seconds))
    apply(state, { type, at: new Date(second * 1000).toISOString() });
  expect(state.campaign.spent.ms).toBe(7000);
});
