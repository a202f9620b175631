import type { CommandSpec } from "../system/command.ts";
import { digest } from "../system/hash.ts";
import type { Contract, Criterion, Gate } from "./schema.ts";

/** A command, and how far the contract says that its exit code is to be believed. */
export type StatedCheck = Pick<Criterion, "allowMasked" | "exitOnly"> & { check: CommandSpec };

/** A gate is written as a command, or as a section that holds one. */
export const gateOf = (gate: Gate): StatedCheck =>
  typeof gate === "string" || Array.isArray(gate) ? { check: gate } : gate;

/** The criteria's checks, then the gates. */
export const statedChecks = ({ criteria, gates }: Contract): StatedCheck[] => [
  ...criteria.flatMap(({ check, allowMasked, exitOnly }) => (check ? { check, allowMasked, exitOnly } : [])),
  ...gates.map(gateOf),
];

/** Whether the contract sets `flag` on this command, wherever it names it. */
export const isFlagged = (contract: Contract, command: CommandSpec, flag: "allowMasked" | "exitOnly"): boolean =>
  statedChecks(contract).some((stated) => stated[flag] && digest(stated.check) === digest(command));

export const measuresOf = ({ criteria }: Contract): CommandSpec[] =>
  criteria.flatMap(({ measure }) => (measure ? [measure] : []));

/** A number's checker also looks for a figure that is gamed. */
export const rubricsOf = ({ rubric, measure }: Pick<Criterion, "rubric" | "measure">): string[] =>
  measure ? [rubric, "numbers"] : [rubric];
