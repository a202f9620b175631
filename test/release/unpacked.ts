// The archive of RELEASE_TARGET, unpacked, and projects for it whose every program is that binary running a script.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { archiveName, folderName, programName } from "../../scripts/release/targets.ts";
import { Project, ROOT, until, writeFiles } from "../support/project.ts";
import { machineFor } from "./machines.ts";

export const TARGET = process.env.RELEASE_TARGET;
export const WINDOWS = TARGET === "windows-x64";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "proofloop-release-"));
const archive = path.join(ROOT, "dist/release", archiveName(TARGET));
if (WINDOWS) execFileSync("unzip", ["-q", archive], { cwd: folder });
else execFileSync("tar", ["-xzf", archive], { cwd: folder });
const binary = path.join(folder, folderName(TARGET), programName("proofloop", TARGET));
const machine = machineFor(TARGET, binary, folder);
// Projects must lie where the machine sees them. Windows reads the second name.
process.env.TMPDIR = process.env.TEMP = folder;

export function tearDown() {
  machine.close?.();
  fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

export const seen = (file) => machine.path?.(file) ?? file;

/** The command that runs a JavaScript file. The demo's test runner does that, with no Node or Bun. */
export const script = (file) => [seen(binary), "demo-part", "test", file];

/** What a script starts with. Bun under Wine cannot write to a relative path. */
export const PRELUDE = `import fs from "node:fs";
import path from "node:path";
import { spawn } from "node:child_process";
const write = (file, text) => fs.writeFileSync(path.resolve(file), text);
const iteration = Number(process.env.PROOFLOOP_ITERATION);
`;

export const CART = {
  "src/cart.mjs": "export const total = (price, quantity) => price;\n",
  "test/cart.test.mjs": `import assert from "node:assert";
import { total } from "../src/cart.mjs";
test("one", () => assert.equal(total(2, 1), 2));
test("several", () => assert.equal(total(2, 3), 6));
`,
};
export const FIX = `write("src/cart.mjs", "export const total = (price, quantity) => price * quantity;\\n");`;
const PASS = { verdict: "pass", evidence: [{ action: "read the diff", observed: "the change" }], findings: [] };

export class Scene extends Project {
  command = [...machine.launcher, binary];

  constructor(files = {}) {
    super(files, { git: false, folder: "a shöp & co" });
    const { HOME } = this.env;
    const system = ["SystemRoot", "ComSpec", "PATHEXT"].map((name) => [name, process.env[name]]);
    const own = { TMPDIR: this.box, TEMP: seen(this.box), APPDATA: seen(HOME), LOCALAPPDATA: seen(HOME) };
    Object.assign(this.env, Object.fromEntries(system), own, machine.env, {
      GIT_CONFIG_GLOBAL: path.join(HOME, ".gitconfig"),
      PROOFLOOP_PLUGIN_TIMEOUT: "2m",
    });
  }

  git(...args) {
    return execFileSync("git", args, { cwd: this.dir, env: this.env, encoding: "utf8", stdio: "pipe" }).trim();
  }

  /** Makes the repository, with the line ends that Git for Windows writes by default. */
  commit() {
    this.git("init", "-q");
    if (WINDOWS)
      for (const setting of ["autocrlf true", "filemode false"]) this.git("config", ...`core.${setting}`.split(" "));
    this.git("add", "-A");
    this.git("commit", "-qm", "start");
    for (const file of this.git("ls-files").split("\n")) fs.rmSync(path.join(this.dir, file));
    this.git("checkout", "-q", ".");
    return this;
  }

  /** Writes a script outside the project, and returns the command that runs it. */
  program(name, body) {
    writeFiles(this.box, { [`${name}.mjs`]: `${PRELUDE}${body}\nprocess.exit(0);\n` });
    return script(seen(path.join(this.box, `${name}.mjs`)));
  }

  contract({ maker = FIX, check = script("test/cart.test.mjs"), file = "loop-contract.md", ...more } = {}) {
    const agent = (role, body) => ({ agent: "command", command: this.program(role, body) });
    const fields = {
      criteria: [{ id: "tests", claim: "The tests pass.", check }],
      maker: agent("maker", maker),
      checker: agent("checker", `console.log(${JSON.stringify(JSON.stringify(PASS))});`),
      budget: { iterations: 3 },
      ...more,
    };
    const lines = Object.entries(fields).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
    this.write({ [file]: `---\n${lines.join("\n")}\n---\nA total reflects the quantity.\n` });
    return this;
  }
}

/** Knows from a connection whether a process lives, since its id means nothing outside Wine. */
export class Lifeline {
  private readonly sockets = [];
  private readonly server = net.createServer((socket) => this.sockets.push(socket.on("error", () => {}).resume()));

  /** The text of a script that starts a grandchild, waits until that is connected, and leaves it without a parent. */
  async orphan(scene, { detached = true } = {}) {
    await new Promise((done) => this.server.listen(0, "127.0.0.1", done));
    const holder = scene.program(
      "holder",
      `const socket = (await import("node:net")).connect(${this.server.address().port}, "127.0.0.1", () => console.error("up"));
      await new Promise((done) => socket.resume().on("close", done));`,
    );
    const start = ([program, ...args], options) =>
      `spawn(${JSON.stringify(program)}, ${JSON.stringify(args)}, ${JSON.stringify(options)})`;
    const child = start(holder, { detached, stdio: ["ignore", "ignore", "pipe"] });
    const parent = scene.program("parent", `await new Promise((done) => ${child}.stderr.once("data", done));`);
    return `await new Promise((done) => ${start(parent, { stdio: "ignore" })}.on("exit", done));`;
  }

  connected() {
    return until(() => this.sockets.length > 0, "the grandchild to start");
  }

  async ended() {
    await this.connected();
    await until(() => this.sockets.every((socket) => socket.destroyed), "the grandchild to end");
  }

  [Symbol.dispose]() {
    for (const socket of this.sockets) socket.destroy();
    this.server.close();
  }
}
