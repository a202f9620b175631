// Subshells and processes: what they inherit, and what comes back from them.
import { print } from "unbash/printer";
import { joined } from "../paths.ts";
import { cannotSee, type Scope, sight, within } from "../scope.ts";
import { NONE, type Source, type State, withEffects, withEntry } from "../state.ts";

const DEEPEST = 60;

/** Whether to give up on a recursion, which is then said. */
export function tooDeep(scope: Scope): boolean {
  if (scope.depth > DEEPEST) cannotSee(scope, `calls nested more than ${DEEPEST} deep`);
  return scope.depth > DEEPEST;
}

export const doubted = (state: State): State[] => [{ ...withEffects(state, { doubt: true }), status: 0 }];

/** Runs shell text in the current shell. */
export function runText(source: Source, state: State, outer: Scope): State[] {
  const scope = { ...within(outer, source), depth: outer.depth + 1 };
  if (tooDeep(scope)) return doubted(state);
  const script = scope.walk.shared.parse(source.text);
  scope.walk.sources.add(source);
  const [error] = script.errors ?? [];
  if (!error) return scope.node(script, state, scope);
  cannotSee({ ...scope, at: { source, pos: error.pos } }, `shell that does not parse (${error.message})`);
  return doubted(state);
}

/** Adds shell text to the resolution, without its comments and layout. */
export function sightText(scope: Scope, label: string, text: string): void {
  if (!scope.walk.survey) return;
  const script = scope.walk.shared.parse(text);
  sight(scope, "commands", `${label}: ${script.errors?.length ? text.trim() : print(script).trim()}`);
}

/** Runs a trap. The status stays as it was unless the trap ends the shell. */
function runTrap(name: string, state: State, scope: Scope): State[] {
  const trap = state.traps.get(name);
  if (!trap) return [state];
  const entered = { ...state, flow: undefined, trapped: state.status, traps: withEntry(state.traps, name, undefined) };
  return runText(trap, entered, { ...scope, tested: false }).map((end) => {
    const { failure } = end.effects;
    const left = { ...end, trapped: state.trapped, traps: name === "EXIT" ? end.traps : state.traps };
    if (!end.flow) return { ...left, status: state.status, flow: state.flow };
    if (!failure || end.status !== 0 || state.status === 0) return left;
    return withEffects(left, { failure: { ...failure, at: { source: trap, pos: 0 }, loss: "trap" } });
  });
}

/** Runs `body` in a copy of the shell. Only the status and the side effects come back. */
export function subshell(state: State, scope: Scope, body: (child: State) => State[]): State[] {
  const inherited = state.options.has("errtrace") ? state.traps.get("ERR") : undefined;
  const traps = inherited ? withEntry(NONE, "ERR", inherited) : NONE;
  const ends = body({ ...state, traps, jobs: NONE, trapped: undefined }).flatMap((end) => runTrap("EXIT", end, scope));
  return joined(
    ends.map(({ status, effects }) => ({ ...state, status, effects })),
    scope.walk,
  );
}

/** Runs `body` as another program, which sees only the exported variables. */
export function inProcess(state: State, scope: Scope, body: (child: State, scope: Scope) => State[]): State[] {
  const inner = { ...scope, tested: false, depth: scope.depth + 1 };
  if (tooDeep(inner)) return doubted(state);
  const { env } = scope.walk.shared;
  const vars = new Map([...state.vars].filter(([name]) => state.exported.has(name) || Object.hasOwn(env, name)));
  if (state.exported.has("SHELLOPTS") && !vars.has("SHELLOPTS"))
    vars.set("SHELLOPTS", [["errexit", "pipefail"].filter((option) => state.options.has(option)).join(":")]);
  const functions = new Map([...state.functions].filter(([name]) => state.exported.has(`${name}()`)));
  const fresh = { ...state, status: 0, vars, functions, options: NONE, hidden: undefined };
  return subshell(fresh, inner, (child) => body(child, inner)).map(({ status, effects }) => ({
    ...state,
    status,
    effects,
  }));
}

/** Runs `body` and hands over what it printed. */
export const capturing = (state: State, body: (state: State) => State[]): [State, string][] =>
  body(withEffects(state, { out: "" })).map((end) => [
    withEffects(end, { out: state.effects.out }),
    end.effects.out ?? "",
  ]);

/** What follows a command that errexit and the ERR trap watch. */
export function watched(state: State, scope: Scope): State[] {
  if (state.status === 0 || state.flow || scope.tested) return [state];
  return runTrap("ERR", state, scope).map((end) =>
    !end.flow && end.options.has("errexit") ? { ...end, flow: "exit" } : end,
  );
}
