// Real folders, repositories and processes for the tests. Each project is removed by `using`.
import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

export const ROOT = path.resolve(import.meta.dir, "../..");
export const BINARY = path.join(ROOT, "dist/proofloop");

/** Writes `{ path: text }` under `root`. A text that starts with `#!` gets the run bit. */
export function writeFiles(root, files) {
  for (const [name, text] of Object.entries<string>(files)) {
    const file = path.join(root, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text, { mode: text.startsWith?.("#!") ? 0o755 : 0o644 });
  }
}

/** Whether `program` is installed. Under `bun run`, a stand-in called `node` does not count. */
export const installed = (program) =>
  program === "node"
    ? spawnSync("node", ["-p", "process.versions.bun"], { encoding: "utf8" }).stdout?.trim() === "undefined"
    : Bun.which(program) !== null;

export async function until(condition, what = String(condition)) {
  for (let tries = 0; !(await condition()); tries++) {
    if (tries > 2400) throw new Error(`Gave up waiting for ${what}`);
    await Bun.sleep(25);
  }
}

export const isAlive = (pid) =>
  /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", `${pid}`.trim()], { encoding: "utf8" }).stdout);

/** A project folder, with a HOME of its own and a `box` folder outside it, known to scripts as `$BOX`. */
export class Project {
  root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "proofloop-test-")));
  box = path.join(this.root, "box");
  /** How the program is started. */
  command = [BINARY];
  dir: string;
  env: Record<string, string | undefined>;

  constructor(files = {}, { git = true, folder = "project", env = {} } = {}) {
    const home = path.join(this.root, "home");
    this.dir = path.join(this.root, folder);
    this.env = {
      PATH: process.env.PATH,
      HOME: home,
      BOX: this.box,
      PROOFLOOP: BINARY,
      RUSTUP_HOME: process.env.RUSTUP_HOME ?? path.join(os.homedir(), ".rustup"),
      PYENV_ROOT: process.env.PYENV_ROOT,
      npm_config_update_notifier: "false",
      ...env,
    };
    writeFiles(home, { ".gitconfig": "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n" });
    for (const needed of [this.dir, this.box]) fs.mkdirSync(needed, { recursive: true });
    this.write(files);
    if (git) this.sh("git init -q; git add -A; git commit -qm start --allow-empty");
  }

  write(files) {
    writeFiles(this.dir, files);
  }

  read(name) {
    return fs.readFileSync(path.resolve(this.dir, name), "utf8");
  }

  exists(name) {
    return fs.existsSync(path.resolve(this.dir, name));
  }

  /** Runs a script that must succeed, and returns its output. */
  sh(script) {
    const { status, stdout, stderr } = spawnSync("sh", ["-ec", script], {
      cwd: this.dir,
      env: this.env,
      encoding: "utf8",
    });
    if (status !== 0) throw new Error(`${script}\nexited ${status}: ${stdout}${stderr}`);
    return stdout.trim();
  }

  /** Starts the built binary. `done` has its exit `code`, `stdout`, `stderr`, and stdout's lines as `events` or `json`. */
  start(args, { env = {}, cwd = ".", input = "" } = {}) {
    const [program, ...before] = this.command;
    const child = spawn(program, [...before, ...args], {
      cwd: path.resolve(this.dir, cwd),
      env: { ...this.env, ...env },
    });
    child.stdin.on("error", () => {}).end(input);
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) {
      child[name].setEncoding("utf8").on("data", (chunk) => {
        output[name] += chunk;
      });
    }
    const done = new Promise<number | string>((resolve) =>
      child.on("close", (code, signal) => resolve(code ?? signal)),
    ).then((code) => ({
      code,
      ...output,
      get events() {
        return output.stdout
          .split("\n")
          .filter(Boolean)
          .map((line) => JSON.parse(line));
      },
      get json() {
        return this.events.at(-1);
      },
    }));
    return { child, done };
  }

  proofloop(...args) {
    return this.start(args).done;
  }

  [Symbol.dispose]() {
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 3 });
  }
}
