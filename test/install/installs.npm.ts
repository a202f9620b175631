import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { blocksOf, follow } from "../support/guide.ts";
import { Loop } from "../support/loop.ts";
import { isAlive, Project, ROOT, until } from "../support/project.ts";
import { atTerminal, BUSY, ended, TRAPS } from "../support/signals.ts";
import { Shelf } from "./shelf.ts";

const shelf = new Shelf();
afterAll(() => shelf[Symbol.dispose]());

const npm = (...args) => ["npm", "install", "--no-audit", "--prefer-offline", ...args];
const bunHome = (folder) => ({ BUN_INSTALL: folder });
const INSTALLS = {
  "npm -g, a tarball": [npm("-g", "--prefix", ".", shelf.tarball), "bin"],
  "npm -g, a git URL": [npm("-g", "--prefix", ".", shelf.url), "bin"],
  "a dependency, a tarball": [npm(shelf.tarball), "node_modules/.bin"],
  "a dependency, a git URL": [npm(shelf.url), "node_modules/.bin"],
  "npm -g --ignore-scripts": [npm("-g", "--prefix", ".", "--ignore-scripts", shelf.tarball), "bin"],
  "bun add -g": [[process.execPath, "add", "-g", shelf.tarball], "bin", bunHome],
};
const bins = {};

async function install(name) {
  const [command, bin, env] = INSTALLS[name];
  bins[name] ??= path.join(await shelf.install(name, command, env), bin);
}

const shell = (project, text) => follow([{ lang: "sh", text }], project);

/** Puts an install's command on the PATH. */
function withInstall(name, project) {
  project.env.PATH = `${bins[name]}:${project.env.PATH}`;
  project.env.TMPDIR = project.box;
  return project;
}

test("the tarball holds the program, the manual and nothing else", () => {
  const top = new Set(shelf.sh(`tar -tzf "${shelf.tarball}" | cut -d/ -f2`).split("\n"));
  expect([...top].filter((name) => !/^(README|LICEN[CS]E)/.test(name)).sort()).toEqual(
    "CHANGELOG.md CONTRIBUTING.md bin bunfig.toml docs examples package.json plugins sdk src tsconfig.json".split(" "),
  );
});

describe.each(Object.keys(INSTALLS))("%s", (name) => {
  beforeAll(() => install(name));

  if (name.startsWith("npm -g, ")) {
    test("the tutorial that it carries runs word for word", async () => {
      using project = withInstall(name, new Project({}, { git: false }));
      await follow(blocksOf(path.join(bins[name], "../lib/node_modules/proofloop/docs/tutorial.md")), project);
      expect(project.sh("git log --format=%s")).toBe("discount takes a percentage off\nOpen the shop");
    });
  } else if (name !== "a dependency, a git URL") {
    // That install runs a whole loop in the tests of npx.
    test("the demo runs with nothing but git on PATH", async () => {
      using project = withInstall(name, new Project(TRAPS, { git: false }));
      const script = `ln -s "$(command -v git)" "$(command -v proofloop)" "$BOX"; PATH=$BOX proofloop demo --json`;
      expect(await shell(project, script)).toContain('"reason":"goal-met"');
    });
  }

  test.each(["SIGINT", "SIGTERM", "SIGHUP"])("%s stops a run, and leaves no agent", async (signal) => {
    using loop = withInstall(name, new Loop({ maker: BUSY }));
    const run = Bun.spawn(["proofloop", "run"], { cwd: loop.dir, env: loop.env, stderr: "ignore" });
    await loop.reached("working");
    run.kill(signal);
    expect([await run.exited, await ended(loop)]).toEqual([250, { reason: "stopped", agentAlive: false }]);
  });
});

describe("a global install", () => {
  const NAME = "npm -g, a git URL";
  beforeAll(() => install(NAME));

  test("the plugin guide works from top to bottom", async () => {
    using project = withInstall(NAME, new Project({}, { git: false }));
    await follow(blocksOf("docs/plugins.md"), project);
    expect(project.read("greeting.txt")).toBe("Welcome\n");
  });

  test("a new plugin has the SDK's types", async () => {
    using project = withInstall(NAME, new Project({}, { git: false }));
    const tsc = `"${process.execPath}" "${ROOT}/node_modules/typescript/bin/tsc" -p acme`;
    await shell(project, `proofloop plugin new acme; ${tsc}`);
    project.write({ "acme/plugin.ts": project.read("acme/plugin.ts").replace('kind: "test"', 'kind: "tset"') });
    await expect(shell(project, tsc)).rejects.toThrow("tset");
  });

  test("shared settings get the bare name", async () => {
    using project = withInstall(NAME, new Project());
    await shell(project, "proofloop tools new notes; proofloop integrate claude-code --write");
    expect(JSON.parse(project.read(".mcp.json")).mcpServers.notes.command).toBe("proofloop");
    expect(project.read(".claude/settings.json")).toContain('"proofloop hook"');
    expect(await shell(project, "proofloop tools probe notes")).toContain("count_words");
  });

  test("every command loads, and the drill and the report run", async () => {
    using loop = withInstall(NAME, new Loop());
    expect(await shell(loop, "proofloop completions bash; proofloop skills list")).toContain("systematic-debugging");
    expect(await shell(loop, "proofloop doctor --drill || true")).toMatch(/cheat/);
    expect([await shell(loop, "proofloop run --json"), loop.calls("checker")]).toEqual([
      expect.stringContaining('"reason":"goal-met"'),
      3,
    ]);
    expect(await shell(loop, "proofloop report --format markdown")).toContain("The total test passes.");
  });

  test("without its Bun it says what to do", async () => {
    using project = new Project({}, { git: false });
    project.sh(`tar -xzf "${shelf.tarball}"`);
    await expect(shell(project, "package/bin/proofloop demo")).rejects.toThrow(
      /exited 2[\s\S]*Install Proofloop again/,
    );
  });
});

describe("npx", () => {
  const NPX = ["npx", "--no-install", "proofloop"];
  beforeAll(() => install("a dependency, a git URL"));

  /** A loop in a project that depends on the package. */
  function dependent(options = {}) {
    const loop = new Loop({ ...options, files: { "package.json": "{}", ".gitignore": "node_modules\n" } });
    fs.symlinkSync(path.dirname(bins["a dependency, a git URL"]), path.join(loop.dir, "node_modules"));
    return loop;
  }

  // bash hands its process over to the command, and Debian's sh stays in between.
  describe.each(["sh", "bash"])("through %s", (scriptShell) => {
    const env = { npm_config_script_shell: scriptShell };

    test("Ctrl-C at a terminal counts once", async () => {
      using loop = dependent({ maker: BUSY, env });
      // The terminal stays open afterwards, as it does under a user's shell.
      const session = atTerminal(loop, ["sh", "-c", `trap : INT; ${NPX.join(" ")} run; read -r _`]);
      await loop.reached("working");
      session.type("\x03");
      await until(async () => (await loop.status()).reason || !isAlive(loop.read("../box/run")));
      expect(await ended(loop)).toEqual({ reason: "stopped", agentAlive: false });
      session.type("\n");
      await session.exited;
    });

    test.each(["SIGTERM", "SIGHUP", "SIGKILL"])("%s to npx stops the run", async (signal) => {
      using loop = dependent({ maker: BUSY, env });
      const npx = Bun.spawn([...NPX, "run"], { cwd: loop.dir, env: loop.env });
      await loop.reached("working");
      npx.kill(signal);
      await until(() => !isAlive(loop.read("../box/run")));
      expect(await ended(loop)).toEqual({ reason: "stopped", agentAlive: false });
    });
  });

  test("a schedule, a hook and a tool server start without npx", async () => {
    using loop = dependent();
    const npx = (words) => shell(loop, `${NPX.join(" ")} ${words}`);
    const { files } = JSON.parse(await npx("schedule cron --json"));
    const entry = files[0].text.split("\n").find((line) => /^[\d*]/.test(line));
    await shell(loop, entry.split(" ").slice(5).join(" "));
    expect((await loop.status()).reason).toBe("goal-met");

    await npx("tools new notes");
    expect((await loop.proofloop("tools", "probe", "notes")).stdout).toContain("count_words");

    await npx("integrate claude-code --write");
    const { command } = JSON.parse(loop.read(".claude/settings.json")).hooks.Stop[0].hooks[0];
    expect(await shell(loop, `echo nonsense | ${command}`)).toContain("not the JSON of a Stop event");
  });
});
