// A real terminal with an interactive shell: a tmux server of the test's own.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const PATIENCE_MS = 60_000;
let terminals = 0;

export class Terminal {
  constructor(project, { columns = 100, rows = 30, env = {} } = {}) {
    this.socket = path.join(project.root, `tmux${++terminals}`);
    this.env = { ...project.env, LC_ALL: "C.UTF-8", SHELL: "/bin/sh", ...env };
    const shell = "PS1='$ ' HISTFILE=/dev/null exec bash --norc --noediting";
    this.tmux("new-session", "-d", "-x", columns, "-y", rows, "-c", project.dir, shell);
    this.tmux("pipe-pane", `cat > '${this.socket}.out'`);
  }

  tmux(...args) {
    const options = { env: this.env, encoding: "utf8" };
    const { status, stdout, stderr } = spawnSync(
      "tmux",
      ["-u", "-f", "/dev/null", "-S", this.socket, ...args.map(String)],
      options,
    );
    if (status !== 0) throw new Error(`tmux ${args[0]}: ${stderr}`);
    return stdout;
  }

  async type(line) {
    await this.shows(/^\$/m);
    this.tmux("send-keys", "-l", `${line}\n`);
  }

  /** Runs the binary, and then prints its exit code as `exit=N`. */
  proofloop(args) {
    return this.type(`$PROOFLOOP ${args}; echo exit=$?`);
  }

  press(key) {
    this.tmux("send-keys", key);
  }

  resize(columns, rows) {
    this.tmux("resize-window", "-x", columns, "-y", rows);
  }

  /** The screen and its scrollback, with the lines that the terminal wrapped joined again. */
  text() {
    return this.tmux("capture-pane", "-p", "-J", "-S", "-").replace(/ +$/gm, "").trimEnd();
  }

  /** Everything that programs have sent to the terminal. */
  bytes() {
    return fs.readFileSync(`${this.socket}.out`, "utf8");
  }

  /** Waits for the text to match, and returns it. */
  async shows(pattern) {
    const deadline = Date.now() + PATIENCE_MS;
    for (;;) {
      const text = this.text();
      if (typeof pattern === "string" ? text.includes(pattern) : pattern.test(text)) return text;
      if (Date.now() > deadline) throw new Error(`The terminal never showed ${pattern}:\n${text}`);
      await Bun.sleep(25);
    }
  }

  /** Whether the cursor is visible and long lines wrap. */
  isRestored() {
    return this.tmux("display-message", "-p", "#{cursor_flag}#{wrap_flag}").trim() === "11";
  }

  [Symbol.dispose]() {
    this.tmux("kill-server");
  }
}
