import { describe, expect, test } from "bun:test";
import { criterion, FIX, Loop, spend, verdict } from "../support/loop.ts";
import { installed, until, writeFiles } from "../support/project.ts";
import { Terminal } from "../support/terminal.ts";
import { foreign, HOSTILE, hold, release, UNSAFE } from "./support.ts";

const WORKING = `echo Reading the sum; ${hold()}; ${FIX}`;
const panels = (text) => text.match(/^─ /gm)?.length ?? 0;
const RESIDUE = /[─█░▸]/;
const pidOf = (loop) => Number(loop.read(`${loop.box}/pid`));
const RUN_WITH_PID = `sh -c 'echo $$ > $BOX/pid; exec $PROOFLOOP run'; echo exit=$?`;

describe.if(installed("tmux"))("on a terminal", () => {
  test("a panel shows the run in both terminals, and leaves only the log behind", async () => {
    using loop = new Loop({
      maker: `${spend({ inputTokens: 1500, usd: 0.5 })}; ${WORKING}`,
      checker: `${spend({ usd: 0.25 })}; ${verdict("pass")}`,
      contract: { criteria: [criterion("total"), criterion("label", { risk: 0 })], budget: { iterations: 6, usd: 2 } },
    });
    using first = new Terminal(loop, { rows: 14 });
    using second = new Terminal(loop);
    await second.proofloop("status --watch");
    await second.shows("No run is live");
    await first.proofloop("run");
    for (const terminal of [first, second]) {
      const text = await terminal.shows(/maker .*command on total +"Reading the sum"/);
      expect(text).toMatch(/^─ Iteration 1 of 6 ─+ \d+s ─\n ▸ total +open +red, exit 1/m);
      expect(text).toMatch(/iterations █+░+ 1\/6 +time .*\n tokens +≥?1\.5k +cost +█+░+ \$0\.\d+\/\$2\.00/);
    }
    release(loop);
    for (const terminal of [first, second]) {
      const text = await terminal.shows("exit=0");
      expect(text).toMatch(/Iteration 1 of 6: total\n {2}maker +started.*goal-met: .*\nNext: .*\nexit=0/s);
      expect([RESIDUE.test(text), text.split("Baseline").length, terminal.isRestored()]).toEqual([false, 2, true]);
    }
    expect(first.bytes()).toContain("\x1b[32m");
  });

  test.each([
    ["Ctrl-C", (terminal) => terminal.press("C-c")],
    ["SIGTERM", (_, loop) => process.kill(pidOf(loop), "SIGTERM")],
  ])("%s removes the panel, and names the reason and the next command", async (_, end) => {
    using loop = new Loop({ maker: WORKING });
    using terminal = new Terminal(loop);
    await terminal.type(RUN_WITH_PID);
    await terminal.shows('"Reading the sum"');
    end(terminal, loop);
    const text = await terminal.shows("exit=250");
    expect(text).toMatch(/stopped: The loop was stopped.*Next: Go on with `proofloop run`/s);
    expect([RESIDUE.test(text), terminal.isRestored()]).toEqual([false, true]);
  });

  test("a second Ctrl-C does so too", async () => {
    using loop = new Loop({ maker: `trap '' TERM; ${WORKING}` });
    using terminal = new Terminal(loop);
    await terminal.proofloop("run");
    await terminal.shows('"Reading the sum"');
    terminal.press("C-c");
    expect(panels(await terminal.shows(/Stopping in good order.*\n\n─ /))).toBe(1);
    terminal.press("C-c");
    const text = await terminal.shows("exit=250");
    release(loop);
    expect(text).toMatch(/stopped: .*Next: .*`proofloop run`/s);
    expect([RESIDUE.test(text), terminal.isRestored()]).toEqual([false, true]);
  });

  test("a kill leaves the terminal in its normal mode", async () => {
    using loop = new Loop({ maker: WORKING });
    using terminal = new Terminal(loop);
    await terminal.type(RUN_WITH_PID);
    await terminal.shows('"Reading the sum"');
    process.kill(pidOf(loop), "SIGKILL");
    await terminal.shows("exit=137");
    expect(terminal.isRestored()).toBe(true);
  });

  test("the core's own step is named, and a refusal removes the panel", async () => {
    using loop = new Loop({ files: { "test/total.sh": `#!/bin/sh\n${hold()}\n` }, contract: { gates: ["./missing"] } });
    using terminal = new Terminal(loop);
    await terminal.proofloop("run");
    await terminal.shows(/─ Baseline .*core .*checking total/s);
    release(loop);
    const text = await terminal.shows("exit=2");
    expect(text).toMatch(/cannot be run.*Next: .*`proofloop run`/s);
    expect([RESIDUE.test(text), terminal.isRestored()]).toEqual([false, true]);
  });

  test("Ctrl-Z removes the panel, bg keeps it away, and fg brings it back", async () => {
    using loop = new Loop({
      maker: `echo Reading the sum; ${hold("first")}; ${FIX}`,
      checker: `${hold()}; ${verdict("pass")}`,
    });
    using terminal = new Terminal(loop);
    await terminal.type("$PROOFLOOP run");
    await terminal.shows('"Reading the sum"');
    terminal.press("C-z");
    expect([panels(await terminal.shows("Stopped")), terminal.isRestored()]).toEqual([0, true]);
    await terminal.type("bg");
    release(loop, "first");
    expect(panels(await terminal.shows("checker   started"))).toBe(0);
    await terminal.type("fg");
    await terminal.shows(/─ Iteration 1.*checker/s);
    terminal.press("C-z");
    expect(panels(await terminal.shows(/Stopped.*Stopped/s))).toBe(0);
    await terminal.type("fg; echo exit=$?");
    release(loop);
    expect(await terminal.shows("exit=0")).not.toMatch(RESIDUE);
  });

  test.each([
    ["C", "stopped: The loop was stopped."],
    ["Z", "Stopped"],
  ])("Ctrl-%s in the middle of a git command reaches the run, and not git", async (key, outcome) => {
    using loop = new Loop({ maker: `${FIX}; touch "$BOX/made"`, checker: `${hold("end")}; ${verdict("pass")}` });
    const git = `#!/bin/sh\nif [ -e "$BOX/made" ]; then ${hold()}; fi\nexec ${Bun.which("git")} "$@"\n`;
    writeFiles(loop.box, { "bin/git": git });
    using terminal = new Terminal(loop);
    await terminal.type("PATH=$BOX/bin:$PATH $PROOFLOOP run");
    await loop.reached("at-go");
    terminal.press(`C-${key.toLowerCase()}`);
    await until(() => terminal.bytes().includes(`^${key}`));
    release(loop);
    expect(await terminal.shows(outcome)).not.toMatch(RESIDUE);
    release(loop, "end");
    await terminal.type("fg; echo exit=$?");
    await terminal.shows(/exit=\d/);
  });

  test("a resize redraws the panel once, whatever the characters' widths, and loses no line of the log", async () => {
    using loop = new Loop({ maker: `echo '${"合計を読む🧾".repeat(30)}'; ${hold()}; ${FIX}` });
    using terminal = new Terminal(loop);
    await terminal.proofloop("run");
    await terminal.shows("合計");
    for (const [columns, rows] of [
      [60, 30],
      [36, 30],
      [30, 30],
      [100, 30],
      [100, 8],
    ]) {
      terminal.resize(columns, rows);
      const text = await terminal.shows(new RegExp(`^(?=─ Iteration).{${columns - 1}}\\n[^─]*合計.*…\\n.*1/6`, "m"));
      const panel = text.slice(text.indexOf("─ ")).split("\n");
      expect([panels(text), panel.length < rows, panel.filter((line) => Bun.stringWidth(line) >= columns)]).toEqual([
        1,
        true,
        [],
      ]);
    }
    release(loop);
    const text = await terminal.shows("exit=0");
    expect(text).toMatch(
      /Baseline\n {2}check .*\n {2}runner .*\n(?: {12}.*\n)+\nIteration 1 of 6: total\n {2}maker +started \(command\)\n+ {2}maker +ended/,
    );
    expect(text).not.toMatch(RESIDUE);
  });

  test("a crew has a line for each lane", async () => {
    using loop = new Loop({
      contract: { criteria: ["one", "two"].map((id) => criterion(id, { check: `test -f ${id}` })) },
      maker: `echo "Making $PROOFLOOP_CRITERION"; ${hold()}; touch $PROOFLOOP_CRITERION`,
    });
    using terminal = new Terminal(loop);
    await terminal.proofloop("run --parallel 2");
    await terminal.shows(/on one +"Making one"/);
    expect(await terminal.shows(/on two +"Making two"/)).toMatch(/─ A crew of 2 .*\n ▸ one .*\n ▸ two /);
    release(loop);
    expect(await terminal.shows("exit=0")).toMatch(/maker +two: ended/);
  });

  test("NO_COLOR keeps the panel and drops its colours; TERM=dumb and CI get no escape code", async () => {
    using loop = new Loop({ maker: WORKING });
    using terminal = new Terminal(loop, { env: { NO_COLOR: "1" } });
    await terminal.proofloop("run");
    await terminal.shows(/─ Iteration.*cost +unknown/s);
    release(loop);
    await terminal.shows("exit=0");
    expect(
      terminal
        .bytes()
        .split("\x1b[")
        .filter((code) => /^[\d;]*m/.test(code)),
    ).toEqual([]);
    using bare = new Terminal(loop);
    await bare.type("TERM=dumb $PROOFLOOP run; CI=true $PROOFLOOP run; echo exit=$?");
    await until(() => bare.bytes().includes("exit=0"));
    expect([bare.bytes().split("goal-met").length, bare.bytes().includes("\x1b")]).toEqual([3, false]);
  });

  test("without UTF-8 the panel is ASCII", async () => {
    using loop = new Loop({ maker: `echo Reading 合計; ${hold()}; ${FIX}` });
    using terminal = new Terminal(loop);
    await terminal.type("LC_ALL=en_US.ISO-8859-1 $PROOFLOOP run");
    const text = await terminal.shows("Reading");
    expect(text).toMatch(/^- Iteration 1 of 6 -+ .*\n > total .*"Reading \?{4}"\n iterations #+\.+ /ms);
    expect(text).toMatch(/^[ -~\n]+$/);
  });

  test("nobody else's escape codes reach the terminal, from any command", async () => {
    const ask = JSON.stringify({ blocked: HOSTILE, options: [HOSTILE] });
    using loop = new Loop({
      files: { "test/total.sh": '#!/bin/sh\ncat "$BOX/hostile"; exit 1\n' },
      contract: { criteria: [criterion("total", { claim: HOSTILE })] },
      maker: `cat "$BOX/hostile"; cp "$BOX/hostile" "$(cat "$BOX/hostile")"; echo >> loop-contract.md; ${hold()}; cat "$BOX/ask"`,
    });
    writeFiles(loop.box, { hostile: `${HOSTILE}\n`, ask });
    using terminal = new Terminal(loop);
    await terminal.proofloop("run");
    await terminal.shows(/on total +"ab.*j"/);
    release(loop);
    await terminal.shows(/exit=\d/);
    const commands = [
      "status",
      "'status --json'",
      "answer",
      "attempt",
      "'ledger report'",
      "'run --json'",
      "'run --dry-run'",
    ];
    await terminal.type(`for c in ${commands.join(" ")}; do $PROOFLOOP $c; done; echo all over`);
    await until(() => terminal.bytes().includes("\nall over"));
    expect(terminal.bytes().match(/hij/g).length).toBeGreaterThan(8);
    expect(foreign(terminal.bytes())).not.toMatch(UNSAFE);
  });
});
