// Installs the real agent CLIs, then runs their tests in a network namespace that has only loopback.
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { globSync } from "tinyglobby";
import { install } from "./install.mjs";

install(resolve("test/agents"));
const filters: string[] = process.argv.slice(2);
const files: string[] = globSync("test/agents/*.real.ts").filter(
  (file) => filters.length === 0 || filters.some((filter) => file.includes(filter)),
);
const namespace: string[] = [
  ...(process.getuid?.() === 0 ? [] : ["--map-root-user"]),
  "--net",
  "sh",
  "-c",
  'ip link set lo up && exec "$@"',
  "sh",
];
const tests: string[] = [process.execPath, "test", "--timeout=240000", ...files.map((file) => `./${file}`)];
const { status, error } = spawnSync("unshare", [...namespace, ...tests], { stdio: "inherit" });
if (error) console.error("These tests need Linux, with unshare (util-linux) and ip (iproute2).");
process.exit(status ?? 1);
