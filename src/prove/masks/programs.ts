import { resolve } from "node:path";
import { outsideRunners, usualName } from "../../host/runners.ts";
import { isWrapper } from "../runner-calls.ts";
import { leaf, locate } from "./leaf.ts";
import { concurrently, runAll } from "./runners/batches.ts";
import { deno } from "./runners/deno.ts";
import { just } from "./runners/just.ts";
import { make } from "./runners/make.ts";
import { PACKAGE_MANAGERS } from "./runners/package-managers.ts";
import { task } from "./runners/task.ts";
import { type Launcher, type Scope, sight } from "./scope.ts";
import { SHELLS, scriptFile, shell } from "./scripts.ts";
import { isKnown, type State } from "./state.ts";
import { type Purpose, programName, purposeOf } from "./tools.ts";
import { declared, WRAPPERS } from "./wrappers.ts";

const LAUNCHERS = new Map<string, Launcher>(
  Object.entries({
    ...WRAPPERS,
    ...PACKAGE_MANAGERS,
    ...{ deno, make, gmake: make, just, task, "go-task": task, concurrently },
    ...{ "run-s": runAll, "run-p": runAll, "npm-run-all": runAll, "npm-run-all2": runAll },
  }),
);

const launcherOf = (name: string): Launcher | undefined =>
  LAUNCHERS.get(name) ?? (isWrapper(name) ? declared : undefined);

export const isLauncher = (program: string): boolean => launcherOf(programName(program)) !== undefined;

const STARTS_KEPT = 500;

/** The name of what `argv` runs, unless that only starts something else or is part of the shell. */
function ownProgram([program = "", ...args]: readonly string[], { tool }: Purpose): string | undefined {
  const name = programName(program);
  if (SHELLS.test(name))
    return args.some((arg) => /^-\w*c/.test(arg)) ? undefined : args.find((arg) => !arg.startsWith("-"));
  // An interpreter that is given its code as an argument has no file after its name.
  return launcherOf(name) || /^(?:test|\[|false)$/.test(program) || tool.endsWith(" ") || !isKnown(tool)
    ? undefined
    : tool;
}

/** A script in another language may start a plugin's runner, which only its text can show. */
function scriptText(
  [program = "", ...args]: readonly string[],
  { kind, tool }: Purpose,
  folder: string,
  { walk }: Scope,
): string | undefined {
  if ((kind !== "unit" && kind !== "program") || outsideRunners().length === 0) return undefined;
  const file = args.find((arg) => tool.endsWith(` ${arg}`)) ?? (/^[^/].*\//.test(program) ? program : undefined);
  return file && walk.shared.read(resolve(folder, file));
}

function noteStart(argv: readonly string[], purpose: Purpose, { cwd }: State, scope: Scope): void {
  const { walk } = scope;
  if (!walk.survey || purpose.kind === "chore" || walk.programs.size >= STARTS_KEPT) return;
  const folder = isKnown(cwd) ? cwd : walk.shared.cwd;
  const script = scriptText(argv, purpose, folder, scope);
  walk.programs.set([folder, ...argv].join("\n"), {
    argv,
    folder,
    purpose,
    ownProgram: ownProgram(argv, purpose),
    script,
  });
}

/** The states in which a program can end, followed through whatever it starts. */
export function runProgram(argv: readonly string[], state: State, scope: Scope): State[] {
  scope.walk.spend(1 + argv.length / 50);
  const [program = ""] = argv;
  const [name, purpose] = [programName(program), purposeOf(argv)];
  noteStart(argv, purpose, state, scope);
  // The project's own `scripts/task` is no more Task than its `scripts/test` is `test`.
  const isOwn = /^[^/].*\//.test(program) && !program.includes("node_modules/");
  const launcher = SHELLS.test(name) ? shell : launcherOf(name);
  const own = (): State[] | undefined =>
    purpose.kind === "tester" || usualName(name) !== name || /^(?:test|\[)$/.test(isOwn && name === "test" ? "" : name)
      ? undefined
      : scriptFile(argv, state, scope);
  const ends = (isOwn ? own() : undefined) ?? launcher?.(argv, state, scope) ?? (isOwn ? undefined : own());
  if (!ends) return leaf(argv, state, scope, purpose);
  const path = launcher && !isOwn && scope.walk.survey ? locate(program, state, scope) : undefined;
  if (path) sight(scope, "programs", path);
  return ends;
}
