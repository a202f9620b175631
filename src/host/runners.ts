// The tools that checks run. Pure rules ask for them line by line, so they are at hand without a promise.
import { existsSync } from "node:fs";
import type { Runner } from "proofloop/sdk";
import { runners, tools } from "../../plugins/runners/index.ts";
import { once } from "../system/once.ts";
import type { OutsideRunner } from "./runner-stand-in.ts";
import { trustFile } from "./trust-file.ts";

const outside = existsSync(trustFile()) ? await import("./runner-stand-in.ts") : undefined;

/** The built-in runners that have results or a cache. */
export const BUILT_IN_READERS: Runner[] = runners;

export const builtInRunners: () => Runner[] = once(() => [...runners, ...tools()]);

/** Those of the user's plugins. A plugin that has changed since it was added still guards what it did then. */
export const outsideRunners: () => OutsideRunner[] = once(() => outside?.trustedRunners() ?? []);

export const allRunners: () => Runner[] = once(() => [...outsideRunners(), ...builtInRunners()]);

export const programsOf = ({ programs, aliases = [] }: Runner): string[] => [...programs, ...aliases];

const byProgram = once(() =>
  Map.groupBy(
    allRunners().flatMap((runner) => programsOf(runner).map((program) => ({ program, runner }))),
    ({ program }) => program,
  ),
);

/** The runners of a program's file name, a plugin's first. */
export const runnersOf = (program: string): Runner[] => (byProgram().get(program) ?? []).map(({ runner }) => runner);

/** The name that `program` is another name for, or else itself. */
export const usualName = (program: string): string =>
  runnersOf(program).find(({ aliases }) => aliases?.includes(program))?.programs[0] ?? program;
