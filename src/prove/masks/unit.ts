import { failed, leaf } from "./leaf.ts";
import { cannotSee, type Scope } from "./scope.ts";
import type { State } from "./state.ts";
import { isTestName } from "./tools.ts";

/**
 * Runs a script or task. One that starts no known tester may do its own checking, so it is a suspect as a whole.
 * `name` is its file or its name among the tasks.
 */
export function unit(name: string, state: State, scope: Scope, body: () => State[]): State[] {
  const { walk, at } = scope;
  const suspect = { key: `unit ${state.cwd}\n${name}`, command: name, at };
  if (walk.failing?.key === suspect.key) return [failed(state, suspect)];
  const before = { ...walk.reached };
  const ends = body();
  if (!walk.survey || walk.reached.testers > before.testers) return ends;
  const [fails, named] = [ends.some(({ status }) => status !== 0), isTestName(name) && !scope.condition];
  if (fails || (named && walk.reached.suspects > before.suspects))
    walk.suspect({ ...suspect, kind: named ? "unit" : "script" });
  return ends;
}

/** Runs a package script, target or recipe. `defined` is the scope of its definition. */
export function namedTask(name: string, state: State, scope: Scope, defined: Scope, body: () => State[]): State[] {
  scope.walk.tasks.push({ name, at: defined.at });
  return unit(name, state, scope, body);
}

/** Stands in for a task whose definition is out of sight. */
export function unseenTask(argv: readonly string[], what: string, state: State, scope: Scope): State[] {
  cannotSee(scope, what);
  return leaf(argv, state, scope, { kind: argv.slice(1).some(isTestName) ? "unit" : "program", tool: argv.join(" ") });
}
