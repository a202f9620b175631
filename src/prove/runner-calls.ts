// What the runners' declarations say about one call of a program. Pure.
import type { CheckRule, Runner } from "proofloop/sdk";
import { runnersOf, usualName } from "../host/runners.ts";
import { matches } from "../system/patterns.ts";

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
