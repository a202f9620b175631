import type { CheckKind } from "proofloop/sdk";
import { checkOf } from "../prove/runner-calls.ts";
import { kindByName, namesAll } from "./names.ts";

export interface Tool {
  /** The same for every spelling of one check. */
  key: string;
  kind: CheckKind;
  /** Globs, one of which must match for the tool to have anything to work on. None can, for a tool that needs set-up. */
  needs?: string[];
}

/** A command line without its wrappers as a program and its arguments. A script is the program, and not its interpreter. */
export const callIn = (line: string): string[] =>
  line
    .replace(/^python[\d.]* (?:\S*\/)?(?=[^-\s]\S*\.py )/, "")
    .trim()
    .split(" ");

/** A program that runs tasks which are defined out of sight leaves only their names to go by. */
function kindOfTasks([, ...args]: string[]): CheckKind | undefined {
  const rest = args.join(" ").replace(/--(filter|exclude|scope|ignore)[= ]\S+|(^| )-- .*/g, "");
  const names = rest.split(/[\s,=]+/).filter((word) => word && !word.startsWith("-"));
  const kinds = names.map((name) => (name.startsWith("$") ? "test" : kindByName(name)));
  return kinds.includes("test") ? "test" : (kinds.find(Boolean) ?? (names.some(namesAll) ? "lint" : undefined));
}

/** The check that a runner makes when it is called like this. */
export function knownTool(line: string): Tool | undefined {
  const call = callIn(line);
  const { runner, rule } = checkOf(call) ?? {};
  const kind = rule?.kind === "named" ? kindOfTasks(call) : rule?.kind;
  if (!runner || !rule || !kind) return undefined;
  const needs = rule.needs ?? runner.needs;
  return { key: `${runner.name} (${rule.name ?? kind})`, kind, ...(needs && { needs }) };
}
