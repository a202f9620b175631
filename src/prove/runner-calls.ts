// What the runners' declarations say about one call of a program. Pure.
import type { CheckRule, Runner } from "proofloop/sdk";
import { runnersOf, usualName } from "../host/runners.ts";
import { matches } from "../system/patterns.ts";
import { readArguments } from "./masks/arguments.ts";

/** A program's file name, and its arguments. */
type Call = readonly string[];

export interface KnownCheck {
  runner: Runner;
  rule: CheckRule;
}

const LINE_LIMIT = 2000;
const EVERY_CALL_TESTS: CheckRule[] = [{ kind: "test" }];

const lineOf = ([program = "", ...args]: Call): string => [usualName(program), ...args].join(" ").slice(0, LINE_LIMIT);

export function checkOf(call: Call): KnownCheck | undefined {
  for (const runner of runnersOf(call[0] ?? "")) {
    const rule = (runner.checks ?? EVERY_CALL_TESTS).find(({ command = "^" }) => matches(command, lineOf(call)));
    if (rule) return { runner, rule };
  }
  return undefined;
}

/** Whether the pattern `member` of the program's runner matches the call. */
export const callMatches = (call: Call, member: "narrows" | "unsafe" | "quiet" | "watchesInTerminal"): boolean =>
  runnersOf(call[0] ?? "").some((runner) => matches(runner[member], lineOf(call)));

export const isWrapper = (program: string): boolean => runnersOf(program).some(({ starts }) => starts);

/** The command that a call of a wrapper starts, and the interpreter that it is for, if it is a script. */
export function startedBy([program = "", ...args]: Call): { words: string[]; interpreter?: string } | undefined {
  const starts = runnersOf(program).find((runner) => runner.starts)?.starts;
  if (!starts) return undefined;
  const { after, valued = [], except = [], interpreter } = starts;
  const { operands } = readArguments(args, valued.join(" "), after ? 2 : 1);
  const words = after ? operands.slice(1) : operands;
  const [first] = words;
  if (first === undefined || except.includes(first) || (after && operands[0] !== after)) return undefined;
  // After `-m` stands a module, which is named as its program is.
  return { words, interpreter: args[args.length - words.length - 1] === "-m" ? undefined : interpreter };
}

/** The argument that is one of `flags`. A flag's value may follow it as an argument of its own. */
export function flagAmong(args: Call, flags: string[]): string | undefined {
  const wanted = flags.map((flag) => flag.replace(" ", "="));
  return args.find((arg, index) =>
    [arg, arg.replace(/=true$/, ""), `${arg}=${args[index + 1]}`].some((form) => wanted.includes(form)),
  );
}

/** The flags that the program's runner lists as `member`. */
export const flagsOf = (program: string, member: "hidesFailure" | "checksNothing"): string[] =>
  runnersOf(program).flatMap((runner) => runner[member] ?? []);
