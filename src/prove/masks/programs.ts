import { leaf, locate } from "./leaf.ts";
import { concurrently, runAll } from "./runners/batches.ts";
import { deno } from "./runners/deno.ts";
import { just } from "./runners/just.ts";
import { make } from "./runners/make.ts";
import { PACKAGE_MANAGERS } from "./runners/package-managers.ts";
import { task } from "./runners/task.ts";
import { type Launcher, type Scope, sight } from "./scope.ts";
import { SHELLS, scriptFile, shell } from "./scripts.ts";
import type { State } from "./state.ts";
import { programName, purposeOf } from "./tools.ts";
import { WRAPPERS } from "./wrappers.ts";

const LAUNCHERS = new Map<string, Launcher>(
  Object.entries({
    ...WRAPPERS,
    ...PACKAGE_MANAGERS,
    ...{ deno, make, gmake: make, just, task, "go-task": task, concurrently },
    ...{ "run-s": runAll, "run-p": runAll, "npm-run-all": runAll, "npm-run-all2": runAll },
  }),
);

export const isLauncher = (program: string): boolean => LAUNCHERS.has(programName(program));

/** The states in which a program can end, followed through whatever it starts. */
export function runProgram(argv: readonly string[], state: State, scope: Scope): State[] {
  scope.walk.spend(1 + argv.length / 50);
  const [program = ""] = argv;
  const [name, purpose] = [programName(program), purposeOf(argv)];
  // The project's own `scripts/task` is no more Task than its `scripts/test` is `test`.
  const isOwn = /^[^/].*\//.test(program) && !program.includes("node_modules/");
  const launcher = SHELLS.test(name) ? shell : LAUNCHERS.get(name);
  const own = (): State[] | undefined =>
    purpose.kind === "tester" || /^(?:gradlew|mvnw|test|\[)$/.test(isOwn && name === "test" ? "" : name)
      ? undefined
      : scriptFile(argv, state, scope);
  const ends = (isOwn ? own() : undefined) ?? launcher?.(argv, state, scope) ?? (isOwn ? undefined : own());
  if (!ends) return leaf(argv, state, scope, purpose);
  const path = launcher && !isOwn && scope.walk.survey ? locate(program, state, scope) : undefined;
  if (path) sight(scope, "programs", path);
  return ends;
}
