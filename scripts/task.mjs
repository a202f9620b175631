// The entry of every package script. It runs on Node or Bun with nothing installed, and installs what is missing.
import { spawnSync } from "node:child_process";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { install } from "./install.mjs";

const root = join(dirname(fileURLToPath(import.meta.url)), "..");
const [task, ...extra] = process.argv.slice(2);

install(root);
const bun = process.versions.bun ? process.execPath : join(root, "node_modules/bun/bin/bun.exe");
const binary = join(root, "dist", process.platform === "win32" ? "proofloop.exe" : "proofloop");
const build = [bun, "scripts/build.ts"];
const biome = [bun, "node_modules/@biomejs/biome/bin/biome", "check", "--error-on-warnings"];

/** Each task is a list of commands. The caller's arguments go to the last. */
const TASKS = {
  build: [build],
  demo: [build, [binary, "demo"]],
  test: [build, [bun, "test", "--timeout=120000", "--parallel=2", "--max-concurrency=3"]],
  "test:unit": [[bun, "test", "./test/unit/"]],
  "test:agents": [build, [bun, "scripts/test-agents.ts"]],
  "test:install": [build, [bun, "test", "--timeout=240000", "./test/install/installs.npm.ts"]],
  "test:deno": [[bun, "test", "--timeout=240000", "./test/deno/plugins.deno.ts"]],
  release: [[bun, "scripts/release/main.ts"]],
  "test:release": [[bun, "scripts/release/try.ts"]],
  bench: [build, [bun, "scripts/bench/main.ts"]],
  picture: [build, [bun, "scripts/picture/main.ts"]],
  schema: [[bun, "scripts/schema.ts"]],
  lint: [biome],
  format: [[...biome, "--write"]],
  types: [[bun, "node_modules/typescript/bin/tsc"]],
};

// With `--built` the binary stays as it is, so that tasks which use it can run side by side.
const isBuilt = extra[0] === "--built" && TASKS[task][0] === build;
for (const step of TASKS[task].slice(isBuilt ? 1 : 0)) {
  const [program, ...args] = step === TASKS[task].at(-1) ? [...step, ...extra.slice(isBuilt ? 1 : 0)] : step;
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: "inherit" });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}
