import type { Abilities } from "proofloop/sdk";
import type { AgentListing } from "../host/installed-agents.ts";
import { oneLine } from "../system/text.ts";

const ABILITIES: [keyof Abilities, string][] = [
  ["readOnlyChecker", "Read-only checker"],
  ["forbid", "Denies forbidden commands"],
  ["toolActivity", "Shows tool activity"],
  ["tokens", "Reports tokens"],
  ["usd", "Reports dollars"],
  ["liveUsage", "Reports usage as it works"],
  ["ownBudget", "Takes a dollar budget"],
];

const answer = (value: boolean | null | undefined): string => (value === true ? "yes" : value === false ? "no" : "?");

export function agentsText(agents: AgentListing[]): string {
  const rows = [
    ["", ...agents.map(({ name }) => oneLine(name, 30))],
    [
      "Program",
      ...agents.map(({ program, abilities }) => oneLine(program ?? (abilities.endpoint ? "none" : "yours"), 30)),
    ],
    ["Installed", ...agents.map(({ installed, version }) => version ?? (installed === null ? "-" : answer(installed)))],
    ...ABILITIES.map(([key, label]) => [label, ...agents.map(({ abilities }) => answer(abilities[key]))]),
  ];
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const table = rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(width(column)))
      .join("  ")
      .trimEnd(),
  );
  const ready = agents.find(({ installed }) => installed);
  const next = ready
    ? `Name one in the contract, as in \`maker: { agent: ${ready.name} }\`.`
    : "None is on PATH. Install one, name a model server with `maker: { agent: builtin, url: URL }`, or drive any program with `maker: { agent: command, command: [./my-agent] }`.";
  return [...table, "", next].join("\n");
}
