// The launcher as it lies in the checkout. installs.npm.ts tests it once a package manager has installed it.
import { describe, expect, test } from "bun:test";
import path from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { FIX, Loop } from "../support/loop.ts";
import { BINARY, isAlive, Project, ROOT, until } from "../support/project.ts";
import { atTerminal, BUSY, ended, TRAPS } from "../support/signals.ts";

const LAUNCHER = path.join(ROOT, manifest.bin.proofloop);

describe.concurrent("the launcher", () => {
  test("passes on arguments, input and the exit code, and none of the project's settings", () => {
    using project = new Project(TRAPS, { git: false });
    project.write({ check: '#!/bin/sh\nread -r line; echo "$line|$1|$FROM_DOTENV"; exit 7\n' });
    const output = project.sh(`echo typed | "${LAUNCHER}" prove -- ./check 'a $b *' || echo "exit $?"`);
    expect(output).toBe("typed|a $b *|\nexit 7");
  });

  test("a plugin's process gets none of the project's settings either", () => {
    using project = new Project(TRAPS, { git: false });
    expect(project.sh(`"${LAUNCHER}" plugin new acme; "${LAUNCHER}" plugin test acme`)).toContain("3 of 3 fixture");
  });

  test("before Bun's install script has run, it takes the Bun that can run here", () => {
    const files = {
      "node_modules/bun/bin/bun.exe": 'echo "The install script was not run."; exit 1\n',
      "node_modules/@oven/bun-a/bin/bun": "#!/no/such/loader\n",
      "node_modules/@oven/bun-b/bin/bun": "#!/bin/sh\necho started\n",
    };
    using project = new Project(files, { git: false });
    expect(project.sh(`mkdir bin; cp "${LAUNCHER}" bin; bin/proofloop`)).toBe("started");
  });

  test("passes on the terminal", async () => {
    using project = new Project({}, { git: false });
    const session = atTerminal(project, [LAUNCHER, "hook"]);
    expect(await session.exited).toBe(2);
    await until(() => session.screen().includes("An agent calls this"));
  });

  test("one Ctrl-C at a terminal stops a run in good order", async () => {
    using loop = new Loop({ maker: BUSY });
    const session = atTerminal(loop, [LAUNCHER, "run"]);
    await loop.reached("working");
    session.type("\x03");
    expect([await session.exited, await ended(loop)]).toEqual([250, { reason: "stopped", agentAlive: false }]);
  });

  test("SIGKILL leaves no run and no agent", async () => {
    using loop = new Loop({ maker: BUSY });
    const run = Bun.spawn([LAUNCHER, "run"], { cwd: loop.dir, env: loop.env });
    await loop.reached("working");
    expect(Number(loop.read("../box/run"))).toBe(run.pid);
    run.kill("SIGKILL");
    await until(() => !isAlive(loop.read("../box/agent")));
  });
});

test.if(process.platform === "linux").each([LAUNCHER, BINARY])("under nohup %s outlives a hang-up", async (program) => {
  using loop = new Loop({ maker: `${BUSY}\n${FIX}` });
  const run = Bun.spawn(["nohup", program, "run"], { cwd: loop.dir, env: loop.env });
  await loop.reached("working");
  run.kill("SIGHUP");
  loop.write({ "../box/go": "" });
  expect([await run.exited, (await loop.status()).reason]).toEqual([0, "goal-met"]);
});

test("the package has no script that makes npm run an install inside an install", () => {
  const causes = ["build", "preinstall", "install", "postinstall", "prepack", "prepare"];
  expect(causes.filter((name) => manifest.scripts[name])).toEqual([]);
});
