import { describe, expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { FIX, Loop, UNCONFINED } from "../support/loop.ts";
import { isAlive, until } from "../support/project.ts";

const canMount = spawnSync("unshare", ["-rm", "true"]).status === 0;
const STUBBORN = `trap 'touch "$BOX/asked"' TERM; echo $$ > "$BOX/pid"; touch "$BOX/working"; for i in $(seq 600); do sleep 0.1; done`;

/** Runs `script` with mounts of its own, and returns what it printed. */
function withMounts(loop, script) {
  loop.write({ "../box/script": `#!/bin/sh\n${script}\n` });
  return loop.sh('unshare -rm "$BOX/script" 2>&1');
}

describe.concurrent("survival", () => {
  test.if(canMount)("a full disk is no success, and the next run carries on", () => {
    using loop = new Loop({
      contract: UNCONFINED,
      maker: `${FIX}; cat /dev/zero > "$BOX/../project/.proofloop/ballast"; head -c 9000 /dev/zero | tr '\\0' x`,
    });
    const output = withMounts(
      loop,
      `mkdir .proofloop; mount -t tmpfs -o size=1m tmpfs .proofloop
"$PROOFLOOP" run; echo "first $?"; rm .proofloop/ballast
"$PROOFLOOP" run; echo "second $?"; "$PROOFLOOP" ledger verify`,
    );
    expect(output).toMatch(/no space left[\s\S]*first (2|12)\n[\s\S]*second 0\nThe ledger is intact/i);
    expect(loop.calls("maker")).toBe(1);
  });

  test.if(canMount)("a read-only ledger calls no agent", () => {
    using loop = new Loop();
    const output = withMounts(
      loop,
      '"$PROOFLOOP" ledger init; mount --bind -o ro .proofloop .proofloop; "$PROOFLOOP" run; echo "exit $?"',
    );
    expect(output).toMatch(/read-only[\s\S]*writable[\s\S]*exit 2$/);
    expect(loop.calls("maker")).toBe(0);
  });

  test("a torn last line is dropped, and the history stays", async () => {
    using loop = new Loop();
    await loop.run();
    loop.sh(`printf '{"v":1,"seq":' >> .proofloop/loop/ledger.jsonl; rm .git/proofloop/loop/ledger.mirror`);
    expect([(await loop.run()).code, loop.calls("checker"), (await loop.proofloop("ledger", "verify")).code]).toEqual([
      0, 1, 0,
    ]);
  });

  test.each([
    [1, "stopped"],
    [2, null],
  ])("after %d Ctrl-C the reason is %p, and no agent is left", async (presses, reason) => {
    using loop = new Loop({ maker: STUBBORN });
    const { child, done } = loop.start(["run"]);
    await loop.reached("working");
    child.kill("SIGINT");
    await loop.reached("asked");
    if (presses === 2) child.kill("SIGINT");
    expect([(await done).code, (await loop.status()).reason]).toEqual([250, reason]);
    await until(() => !isAlive(loop.read("../box/pid")));
  });
});
