// Builds the named targets, or all that this machine can run, and puts their archives through test/release/archive.real.ts.
import { spawnSync } from "node:child_process";
import { parseArgs } from "node:util";
import { hindranceTo } from "../../test/release/machines.ts";
import { isTarget, TARGETS } from "./targets.ts";

function bun(args: string[], env: Record<string, string> = {}): void {
  const { status } = spawnSync(process.execPath, args, { stdio: "inherit", env: { ...process.env, ...env } });
  if (status !== 0) process.exit(status ?? 1);
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { built: { type: "boolean" } } });
const targets: string[] = (positionals.length > 0 ? positionals : TARGETS).filter((target) => {
  const hindrance = isTarget(target) ? hindranceTo(target) : `the targets are ${TARGETS.join(", ")}`;
  if (hindrance) console.error(`${target} cannot be run: ${hindrance}.`);
  if (hindrance && positionals.length > 0) process.exit(2);
  return !hindrance;
});

for (const target of targets) {
  if (!values.built) bun(["scripts/release/main.ts", target]);
  bun(["test", "--timeout=600000", "./test/release/archive.real.ts"], { RELEASE_TARGET: target });
}
