// Writes docs/run.svg: the built binary at work on a small project, as tmux shows it. Needs tmux and Node.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { writeWhole } from "../../src/system/files.ts";
import { AGENTS, MOMENT, PROJECT } from "./project.ts";
import { svgOf } from "./svg.ts";

const [COLUMNS, ROWS] = [102, 30];
const PATIENCE_MS = 120_000;

const root: string = mkdtempSync(join(tmpdir(), "proofloop-picture-"));
const [project, bin] = [join(root, "cart"), join(root, "bin")];
const env = { PATH: `${bin}:${resolve("dist")}:${process.env.PATH}`, HOME: root, LC_ALL: "C.UTF-8", SHELL: "/bin/sh" };

const run = (program: string, ...args: string[]): string =>
  execFileSync(program, args, { cwd: project, env, encoding: "utf8" });
const tmux = (...args: string[]): string => run("tmux", "-u", "-f", "/dev/null", "-S", join(root, "tmux"), ...args);

async function screenWith(pattern: RegExp): Promise<string> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(100)) {
    const screen = tmux("capture-pane", "-p", "-e");
    if (pattern.test(screen)) return screen;
  }
  throw new Error(`The screen never showed ${pattern}:\n${tmux("capture-pane", "-p")}`);
}

using held = new DisposableStack();
held.defer(() => rmSync(root, { recursive: true, force: true }));
for (const [path, text] of Object.entries(PROJECT)) writeWhole(join(project, path), text);
for (const [name, text] of Object.entries(AGENTS)) writeWhole(join(bin, name), text);
run("chmod", "-R", "+x", bin);
writeWhole(join(root, ".gitconfig"), "[user]\nname = Proofloop\nemail = proofloop@localhost\n");
run("sh", "-c", "git init -q -b main && git add -A && git commit -qm 'Add the cart'");

tmux("new-session", "-d", "-x", `${COLUMNS}`, "-y", `${ROWS}`, "PS1='$ ' exec sh");
held.defer(() => tmux("kill-server"));
await screenWith(/^\$/);
tmux("send-keys", "proofloop run", "Enter");
writeFileSync("docs/run.svg", svgOf(await screenWith(MOMENT), COLUMNS));
tmux("send-keys", "C-c");
await screenWith(/Next: /);
console.log("Wrote docs/run.svg");
