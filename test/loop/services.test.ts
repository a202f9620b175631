import { expect, test } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { FIX, Loop, PASS, WANDER } from "../support/loop.ts";
import { installed, isAlive, ROOT } from "../support/project.ts";
import { HAS } from "../support/sandbox.ts";

const SERVICE = `sh -c 'touch "$BOX/up"; exec sleep 300' >/dev/null 2>&1 & until [ "$(ps -o comm= -p $!)" = sleep ]; do :; done`;

test("the user and the next maker learn that a service was ended with the call that started it", async () => {
  using loop = new Loop({
    maker: `if [ $N = 1 ]; then ${SERVICE}; ${WANDER}; else ${FIX}; fi`,
    contract: { land: { run: SERVICE, confirm: "false" } },
  });
  const { code, stdout } = await loop.proofloop("run");
  const words = "sleep was left running, and ended with the call.";
  // For the maker, for the landing, and in the reason why the run ended.
  expect([code, stdout.split(words).length - 1]).toEqual([12, 3]);
  expect([1, 2].map((call) => loop.prompt("maker", call).includes(words))).toEqual([false, true]);
});

test.skipIf(!HAS.bubblewrap && !HAS.landlock)(
  "a maker's daemon is ended though it has left its session and its environment, and a stranger is not",
  async () => {
    const daemon = `setsid -f env -i sh -c 'echo $$ > "$0"; exec sleep 60' "$BOX/daemon" >/dev/null 2>&1`;
    const wait = 'until [ -s "$BOX/daemon" ]; do :; done; touch "$BOX/up"; until [ -e "$BOX/go" ]; do sleep 0.02; done';
    using loop = new Loop({ maker: `${daemon}; ${wait}; ${FIX}` });
    const run = loop.proofloop("run");
    await loop.reached("up");
    const stranger = Bun.spawn(["sleep", "60"]);
    loop.write({ "../box/go": "" });
    const { stdout } = await run;
    const alive = [loop.read("../box/daemon"), stranger.pid].map(isAlive);
    stranger.kill();
    expect([alive, stdout]).toEqual([[false, true], expect.stringContaining("was left running")]);
  },
);

test("a server that one step of a check starts is there for the next", async () => {
  using loop = new Loop({
    files: {
      start: "#!/bin/sh\nsleep 300 >/dev/null 2>&1 &\necho $! > pid\n",
      ask: '#!/bin/sh\nps -o stat= -p "$(cat pid)" | grep -v Z\n',
    },
  });
  expect((await loop.proofloop("prove", "--", "./start && ./ask")).code).toBe(0);
  expect(isAlive(loop.read("pid"))).toBe(false);
});

const hasNginx = (installed("nginx") || fs.existsSync("/usr/sbin/nginx")) && installed("curl");

test.skipIf(!hasNginx)("the nginx example mends a live server, which stays up", async () => {
  const free = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response() });
  const { port } = free;
  await free.stop();
  const maker = "sed -i.old 's/root public/root site/; s/status.htm;/status.html;/' nginx.conf; rm nginx.conf.old";
  using loop = new Loop({ project: {}, git: false, maker, checker: PASS });
  fs.cpSync(path.join(ROOT, "examples/nginx"), loop.dir, { recursive: true });
  for (const name of ["nginx.conf", "check.sh", "is-live.sh"])
    loop.write({ [name]: loop.read(name).replaceAll("8480", `${port}`) });
  const agents = ["maker", "checker"].map(
    (role) => `${role}: { agent: command, command: ${path.join(loop.box, role)} }`,
  );
  loop.write({ "loop-contract.md": loop.read("loop-contract.md").replace(/^maker:.*/m, agents.join("\n")) });
  const status = async () => (await fetch(`http://127.0.0.1:${port}/`, { keepalive: false })).status;

  loop.sh("./service.sh start >/dev/null 2>&1");
  try {
    expect(await status()).toBe(404);
    expect((await loop.run()).json).toMatchObject({ reason: "goal-met" });
    expect([await status(), loop.exists(".git")]).toEqual([200, false]);
    expect(loop.prompt("checker", 1)).toContain("All systems go");
  } finally {
    loop.sh("./service.sh stop");
  }
});
