import { describe, expect, test } from "bun:test";
import { globSync } from "tinyglobby";
import { install } from "../../scripts/install.mjs";
import { blocksOf, follow } from "../support/guide.ts";
import { FIX, Loop } from "../support/loop.ts";
import { shell as calling, modelServer, playing } from "../support/model-server.ts";
import { detector, FAULTS, finds, plugin } from "../support/plugins.ts";
import { installed, isAlive, Project, ROOT, until } from "../support/project.ts";
import { BUSY } from "../support/signals.ts";
import { Terminal } from "../support/terminal.ts";

install(import.meta.dir);
const [DENO] = globSync("node_modules/@deno/*/deno", { cwd: import.meta.dir, absolute: true });

/** A project in which `proofloop` is the source, under Deno. */
function underDeno(files = {}, project = new Project(files, { git: false })) {
  Object.assign(project.env, { DENO_NO_UPDATE_CHECK: "1", TMPDIR: project.box });
  project.write({ "../box/proofloop": `#!/bin/sh\nexec "${DENO}" run -A "${ROOT}/src/main.ts" "$@"\n` });
  project.env.PATH = `${project.box}:/usr/bin:/bin`;
  return project;
}

describe.concurrent("under Deno", () => {
  test("the demo rejects the short cut and meets its goal, with Deno as its agents and its check", async () => {
    using project = underDeno();
    const output = await follow([{ lang: "sh", text: "proofloop demo --json 2>/dev/null" }], project);
    const events = output
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(events.flatMap(({ outcome }) => outcome ?? [])).toEqual(["red", "verified"]);
    expect(events.find(({ type }) => type === "proof").command).toStartWith(DENO);
    expect(events.at(-1).reason).toBe("goal-met");
  });

  test("the built-in agent meets a goal over both APIs, and keeps the key from its commands", async () => {
    using server = modelServer(playing(calling(`${FIX}; echo "key=\${LLM-unset}"`)));
    const maker = { agent: "builtin", url: server.url, keyFrom: "LLM" };
    const contract = { maker, checker: { ...maker, api: "anthropic" } };
    using loop = underDeno({}, new Loop({ contract, env: { LLM: "a-key-for-tests" } }));
    expect(await follow([{ lang: "sh", text: "proofloop run" }], loop)).toContain("goal-met");
    expect(server.requests[1].results[0]).toContain("key=unset");
  });

  test("a signal stops a run, and leaves no agent", async () => {
    using loop = underDeno({}, new Loop({ maker: BUSY }));
    const run = Bun.spawn(["proofloop", "run"], { cwd: loop.dir, env: loop.env });
    await loop.reached("working");
    run.kill("SIGTERM");
    const code = await run.exited;
    const { reason } = JSON.parse(await follow([{ lang: "sh", text: "proofloop status --json" }], loop));
    expect([code, reason, isAlive(loop.read("../box/agent"))]).toEqual([250, "stopped", false]);
  });

  test.if(installed("tmux"))("a run is watched, suspended with its agent, and reported", async () => {
    using loop = underDeno({}, new Loop({ maker: `${BUSY}; ${FIX}` }));
    using terminal = new Terminal(loop);
    const shell = (text) => follow([{ lang: "sh", text }], loop);
    const isStopped = () => loop.sh('ps -o stat= -p "$(cat "$BOX/agent")"').startsWith("T");
    await terminal.type('"$BOX/proofloop" run');
    await loop.reached("working");
    const watching = shell("proofloop status --watch");
    await terminal.shows(/─ Iteration 1.*maker/s);
    terminal.press("C-z");
    await terminal.shows("Stopped");
    expect(isStopped()).toBe(true);
    await terminal.type("fg; echo exit=$?");
    await until(() => !isStopped());
    loop.write({ "../box/go": "" });
    await terminal.shows("exit=0");
    expect(await watching).toContain("goal-met");
    expect(await shell("proofloop report --out -")).toMatch(/The goal is met.*src\/total\.sh.*<\/html>/s);
  });

  test("the plugin guide works from top to bottom", async () => {
    using project = underDeno();
    await follow(blocksOf("docs/plugins.md"), project);
    expect(project.read("greeting.txt")).toBe("Welcome\n");
  });

  test("a plugin's imports load and are trusted, and its faults are named", async () => {
    const detectors = [
      ...FAULTS.map(([, body], index) => detector(`bad-${index}`, body)),
      detector("good", finds("verb")),
    ];
    using project = underDeno({
      ACME: "",
      "p.ts": plugin("mixed", `detectors: [${detectors}]`, 'import { verb } from "./verb.ts";'),
      "verb.ts": 'import { API_VERSION } from "proofloop/sdk";\nexport const verb: string = "acme v" + API_VERSION;',
    });
    const shell = (text) => follow([{ lang: "sh", text }], project);
    await shell("proofloop plugin add p.ts");
    const { checks, unreadable } = JSON.parse(await shell("PROOFLOOP_PLUGIN_TIMEOUT=20s proofloop discover --json"));
    expect(checks.map(({ command }) => command)).toEqual(["acme v1"]);
    for (const [index, [, , message]] of FAULTS.entries()) {
      expect(unreadable.find((entry) => entry.detector === `bad-${index}`).problem).toMatch(message);
    }
    expect(await shell('echo "// more" >> verb.ts; proofloop plugin list')).toContain("mixed 1.2.3: changed");
  });
});
