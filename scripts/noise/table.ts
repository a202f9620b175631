// Simulates the rule that tells a gain from noise, and prints the table of docs/figures.md.
// Usage: bun scripts/noise/table.ts [SERIES]

import { findRate, keepRate, MACHINES } from "./simulate.ts";

const series = Number(process.argv[2] ?? 10_000);
const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;

console.log(
  "| Noise | Series that keep a change that does nothing | Rounds | Gains of 3 deviations found | Rounds | Of 2 |",
);
console.log("| --- | --- | --- | --- | --- | --- |");
for (const [name, machine] of Object.entries(MACHINES)) {
  const [idle, three, two] = [keepRate(machine, series), findRate(machine, 3, series), findRate(machine, 2, series)];
  const cells = [
    name,
    percent(idle.share),
    idle.rounds.toFixed(1),
    percent(three.share),
    three.rounds.toFixed(1),
    percent(two.share),
  ];
  console.log(`| ${cells.join(" | ")} |`);
}
