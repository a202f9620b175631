import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { writeWhole } from "../../src/system/files.ts";

export const BINARY: string = resolve("dist/proofloop");
export const SCRATCH: string = realpathSync(mkdtempSync(join(tmpdir(), "proofloop-bench-")));

// Variables such as NODE_EXTRA_CA_CERTS slow Node down, and would flatter every ratio.
const ENV: Record<string, string | undefined> = { PATH: process.env.PATH, HOME: SCRATCH };
writeWhole(join(SCRATCH, ".gitconfig"), "[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n");

export interface Row {
  what: string;
  measured: string;
  /** The figure that the limit applies to. */
  value: number;
  limit?: number;
}

export interface Benchmark {
  name: string;
  run(): Promise<Row[]> | Row[];
}

export function execute([program = "", ...args]: string[], cwd: string, expected = 0): SpawnSyncReturns<string> {
  const result = spawnSync(program, args, { cwd, env: ENV, encoding: "utf8", maxBuffer: 1 << 28 });
  if (result.status === expected) return result;
  throw new Error(`${program} ${args.join(" ")} exited ${result.status}: ${result.error ?? result.stderr}`);
}

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

/** The median milliseconds of each action. They take turns, so that a busy spell hits all alike. */
export function race(rounds: number, ...actions: (() => unknown)[]): number[] {
  const times = actions.map((): number[] => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, action] of actions.entries()) {
      const start = performance.now();
      action();
      if (round > 0) times[index]?.push(performance.now() - start);
    }
  }
  return times.map(median);
}

export const ratio = (what: string, [ours = 0, theirs = 0]: number[], limit: number): Row => ({
  what,
  measured: `${ours.toFixed(1)} ms / ${theirs.toFixed(1)} ms`,
  value: ours / theirs,
  limit,
});

/** The most megabytes that the command held, by GNU time. */
export function peakMegabytes(command: string[], cwd: string, expected = 0): number {
  const { stderr } = execute(["/usr/bin/time", "-f", "%M", ...command], cwd, expected);
  return (Number(stderr.trim().split("\n").at(-1)) * 1024) / 1e6;
}

export function repository(name: string, files: Iterable<[string, string]>): string {
  const folder = join(SCRATCH, name);
  mkdirSync(folder);
  for (const [path, text] of files) writeWhole(join(folder, path), text);
  execute(["sh", "-ec", "git init -q; git add -A; git commit -qm start --allow-empty"], folder);
  return folder;
}
