// What a release's binary must do on every system. `npm run test:release` runs this once for each target.
import { afterAll, describe, expect, test } from "bun:test";
import path from "node:path";
import { hostName } from "../../scripts/release/targets.ts";
import { commandsIn, detector, finds, plugin } from "../support/plugins.ts";
import { writeFiles } from "../support/project.ts";
import { CART, FIX, Lifeline, PRELUDE, Scene, script, seen, TARGET, tearDown, WINDOWS } from "./unpacked.ts";

afterAll(tearDown);

const FOR_EVER = "await new Promise(() => setInterval(() => {}, 1000));";
const types = ({ events }) => events.map(({ type }) => type);

async function exits(code, pending) {
  const result = await pending;
  expect(result.code, result.stdout.slice(-1500) + result.stderr).toBe(code);
  return result;
}

describe(`${TARGET}: the loop`, () => {
  test("the demo catches the hard-coded answer and lands the fix", async () => {
    using scene = new Scene();
    const demo = await exits(0, scene.proofloop("demo", "--json"));
    expect(demo.json.reason).toBe("goal-met");
    expect(demo.events.filter(({ type }) => type === "iteration-started")).toHaveLength(2);
    expect(types(demo)).toContain("tests-failed");
  });

  test("in a subfolder: an edited test is put back, and the fix passes the hook, the audit and the report", async () => {
    using scene = new Scene(Object.fromEntries(Object.entries(CART).map(([name, text]) => [`app/${name}`, text])));
    const cheat = `write("test/cart.test.mjs", fs.readFileSync("test/cart.test.mjs", "utf8").replace("6", "2"));`;
    scene.contract({ file: "app/loop-contract.md", maker: `if (iteration === 1) ${cheat} else ${FIX}` }).commit();
    scene.write({ ".git/hooks/commit-msg": '#!/bin/sh\necho "Hooked: yes" >> "$1"\n' });
    const inApp = (...args) => exits(0, scene.start(args, { cwd: "app" }).done);

    expect(types(await inApp("run", "--json"))).toContain("set-aside");
    expect(scene.git("diff", "--name-only", "main", "proofloop/loop")).toBe("app/src/cart.mjs");
    expect(scene.git("log", "-1", "--format=%B", "proofloop/loop")).toContain("Hooked: yes");
    expect(scene.git("status", "--porcelain", "--branch")).toBe("## main");
    expect((await inApp("status", "--json")).json).toMatchObject({ reason: "goal-met", iterations: 2 });
    await inApp("audit");
    await inApp("ledger", "verify");
    await inApp("report");
    expect(scene.read("app/.proofloop/loop/report.html")).toContain("price * quantity");
  });

  test("in place, which leaves the checkout on the loop's branch", async () => {
    using scene = new Scene(CART).contract({ workspace: { isolation: "branch" } }).commit();
    await exits(0, scene.proofloop("run"));
    expect(scene.git("show", "proofloop/loop:src/cart.mjs")).toContain("price * quantity");
    expect(scene.git("status", "--porcelain", "--branch")).toBe("## proofloop/loop");
  });

  test("without version control", async () => {
    using scene = new Scene(CART).contract();
    await exits(0, scene.proofloop("run"));
    expect(scene.read("src/cart.mjs")).toContain("price * quantity");
  });

  test("a second run meets the lock, and `stop` ends the first with its maker's processes", async () => {
    using scene = new Scene(CART);
    using lifeline = new Lifeline();
    scene.contract({ maker: (await lifeline.orphan(scene)) + FOR_EVER }).commit();
    const first = scene.proofloop("run", "--json");
    await lifeline.connected();
    await exits(13, scene.proofloop("run"));
    await exits(0, scene.proofloop("stop"));
    expect((await exits(250, first)).json.reason).toBe("stopped");
    await lifeline.ended();
  });

  test("a killed run takes its maker's processes along, and the next run finishes", async () => {
    using scene = new Scene(CART);
    using lifeline = new Lifeline();
    const hang = (await lifeline.orphan(scene, { detached: WINDOWS })) + FOR_EVER;
    scene.contract({ maker: `if (iteration === 1) { ${hang} } ${FIX}` }).commit();
    const { child } = scene.start(["run"]);
    await lifeline.connected();
    child.kill("SIGKILL");
    await lifeline.ended();
    await exits(0, scene.proofloop("run"));
  });
});

describe(`${TARGET}: prove`, () => {
  test("gives the check's code, and its own for one that is missing or masked", async () => {
    using scene = new Scene(CART);
    await exits(1, scene.proofloop("prove", "--", ...script("test/cart.test.mjs")));
    await exits(3, scene.proofloop("prove", "--", ...scene.program("three", "process.exit(3);")));
    await exits(127, scene.proofloop("prove", "--", "no-such-program"));
    await exits(252, scene.proofloop("prove", "--", "pytest || true"));
  });

  test("runs shell text and a shell script", async () => {
    using scene = new Scene({ "check.sh": "#!/bin/sh\nexit $(($1 + 1))\n" });
    await exits(5, scene.proofloop("prove", "--", "n=$(echo 5); [ -n $n ] && exit $n"));
    await exits(7, scene.proofloop("prove", "--", "./check.sh", "6"));
  });

  test("a timeout ends the whole tree", async () => {
    using scene = new Scene();
    using lifeline = new Lifeline();
    const check = scene.program("check", (await lifeline.orphan(scene)) + FOR_EVER);
    await exits(124, scene.proofloop("prove", "--timeout", TARGET === hostName() ? "5s" : "20s", "--", ...check));
    await lifeline.ended();
  });

  test("what a check leaves running is ended", async () => {
    using scene = new Scene();
    using lifeline = new Lifeline();
    const check = scene.program("check", `${await lifeline.orphan(scene)} process.exit(4);`);
    await exits(4, scene.proofloop("prove", "--", ...check));
    await lifeline.ended();
  });
});

test(`${TARGET}: discover finds a package's check, and that of a TypeScript plugin with a package beside it`, async () => {
  using scene = new Scene({ ACME: "", "package.json": '{ "scripts": { "test": "jest" } }' }).commit();
  const before = 'import { tool } from "tool";\nimport { Verb } from "./verb.ts";';
  writeFiles(scene.box, {
    "acme.ts": plugin("acme", `detectors: [${detector("acme", finds('tool + " " + Verb.Verify'))}]`, before),
    "verb.ts": 'export enum Verb { Verify = "verify" }',
    "node_modules/tool/package.json": '{ "exports": "./tool.mjs" }',
    "node_modules/tool/tool.mjs": 'export const tool = "acme";',
  });
  await exits(0, scene.proofloop("plugin", "add", seen(path.join(scene.box, "acme.ts"))));
  const found = await exits(0, scene.proofloop("discover", "--json"));
  expect(commandsIn(found).sort()).toEqual(["acme verify", "npm test"]);
});

describe.if(WINDOWS)("Windows", () => {
  const batch = (command) => `@echo off\r\n${command.map((word) => `"${word}"`).join(" ")} %*\r\n`;

  test("a .cmd shim is found by its bare name, and gets its arguments whole", async () => {
    using scene = new Scene({ "a b&c.mjs": `${PRELUDE}process.exit(9);` });
    writeFiles(scene.box, { "shim.cmd": batch(script("").slice(0, -1)) });
    scene.env[scene.env.WINEPATH ? "WINEPATH" : "PATH"] += `;${seen(scene.box)}`;
    await exits(9, scene.proofloop("prove", "--", "shim", "a b&c.mjs"));
  });

  test.each([String.raw`.\check.cmd`, "./check"])("the maker may not rewrite the check %s", async (program) => {
    using scene = new Scene({ ...CART, "check.cmd": batch(script("verify.mjs")) });
    scene.write({ "verify.mjs": `import { total } from "./src/cart.mjs";\nprocess.exit(total(2, 3) === 6 ? 0 : 1);` });
    const maker = `if (iteration === 1) write("check.cmd", "@exit /b 0"); else ${FIX}`;
    scene.contract({ check: [program], maker }).commit();
    expect(types(await exits(0, scene.proofloop("run", "--json")))).toContain("set-aside");
    expect(scene.git("diff", "--name-only", "main", "proofloop/loop")).toBe("src/cart.mjs");
  });

  test("the maker may not rewrite the package behind npm's shim", async () => {
    const runner = "node_modules/runner/cli.mjs";
    using scene = new Scene({
      ...CART,
      ".gitignore": "node_modules\n",
      "node_modules/.bin/runner.cmd": `@echo off\r\nSET "dp0=%~dp0"\r\n${batch(script(String.raw`%dp0%\..\runner\cli.mjs`))}`,
      [runner]: `import { total } from "../../src/cart.mjs";\nprocess.exit(total(2, 3) === 6 ? 0 : 1);`,
    });
    const maker = `if (iteration === 1) write("${runner}", "process.exit(0);"); else ${FIX}`;
    scene.contract({ check: "./node_modules/.bin/runner", maker, workspace: { isolation: "branch" } }).commit();
    expect(types(await exits(0, scene.proofloop("run", "--json")))).toContain("set-aside");
    expect(scene.read(runner)).toContain("total(2, 3)");
  });

  test("a git.exe and a steering.md in the project are files like any other", async () => {
    using scene = new Scene({ ...CART, "git.exe": "no program", "steering.md": "On wheels" }).contract().commit();
    expect(types(await exits(0, scene.proofloop("run", "--json")))).not.toContain("steering-file");
  });

  test("a file that another program holds open is updated all the same", async () => {
    using scene = new Scene();
    await exits(0, scene.proofloop("ledger", "init"));
    const report = JSON.stringify([script("")[0], "ledger", "report"]);
    const holder = `write(".proofloop/loop/goal.md", "old"); fs.openSync(".proofloop/loop/goal.md");
      process.exit(Bun.spawnSync(${report}, { stderr: "inherit" }).exitCode);`;
    await exits(0, scene.proofloop(...scene.program("holder", holder).slice(1)));
    expect(scene.read(".proofloop/loop/goal.md")).not.toBe("old");
  });

  test("a contract named in other letter case is the same loop", async () => {
    using scene = new Scene(CART).contract().commit();
    const file = seen(path.join(scene.dir.toUpperCase(), "loop-contract.md"));
    await exits(0, scene.proofloop("run", "--contract", file));
    expect((await scene.proofloop("status", "--json")).json.reason).toBe("goal-met");
  });
});
