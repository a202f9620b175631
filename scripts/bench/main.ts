// Prints the benchmark's table. Arguments pick benchmarks by name. It needs Node, git and GNU time.
import { rmSync } from "node:fs";
import { BENCHMARKS } from "./benchmarks.ts";
import { SCRATCH } from "./measure.ts";

const names: string[] = process.argv.slice(2);
console.log("| Figure | Result | Target | Medians |\n| --- | --- | --- | --- |");
try {
  for (const benchmark of BENCHMARKS.filter(({ name }) => names.length === 0 || names.includes(name))) {
    for (const { what, measured, value, limit } of await benchmark.run()) {
      const missed = limit !== undefined && value > limit;
      if (missed) process.exitCode = 1;
      console.log(
        `| ${what} | ${value.toFixed(value < 20 ? 2 : 0)}${missed ? " (over)" : ""} | ${limit ?? ""} | ${measured} |`,
      );
    }
  }
} finally {
  rmSync(SCRATCH, { recursive: true, force: true });
}
