// Keeps the number of paths through a check small.
import { type State, withEffects } from "./state.ts";
import type { Walk } from "./walk.ts";

/** A survey needs to reach each command, not to keep each combination of values. */
const MOST_PATHS = { survey: 6, supposition: 32 };
/** Of one pipeline, or of the substitutions in one command. */
export const MOST_OUTCOMES = 16;

const names = new WeakMap<object, string>();

function nameOf<T>(map: ReadonlyMap<string, T>, describe: (value: T) => unknown = (value) => value): string {
  const name = names.get(map) ?? JSON.stringify([...map].map(([key, value]) => [key, describe(value)]).sort());
  names.set(map, name);
  return name;
}

function keyOf(state: State): string {
  const { failure, doubt, leaked, files, out } = state.effects;
  const outcome = [state.status, state.flow, failure?.at.pos, failure?.loss, doubt, leaked, out, nameOf(files)];
  if (state.flow === "exit" && state.traps.size === 0) return outcome.join("\n");
  return [
    ...outcome,
    state.levels,
    state.cwd,
    state.args.join("\t"),
    nameOf(state.vars),
    nameOf(state.options),
    nameOf(state.jobs),
    nameOf(state.traps, ({ text }) => text),
    nameOf(state.functions, ({ node }) => node.pos),
  ].join("\n");
}

/** Joins paths that have come to the same state. Where both sides of a guess meet again, it no longer counts. */
export function joined(states: State[], walk: Walk): State[] {
  if (states.length < 2) return states;
  const byKey = new Map<string, State>();
  for (const state of states) {
    const key = keyOf(state);
    walk.spend(key.length / 2000);
    const [a, b] = [byKey.get(key)?.effects ?? state.effects, state.effects];
    const met = byKey.has(key) && a.guesses === b.guesses;
    const guesses = Math.max(0, Math.min(a.guesses, b.guesses) - (met ? 1 : 0));
    byKey.set(key, withEffects(state, { guesses, wrote: a.wrote || b.wrote }));
  }
  const all = [...byKey.values()];
  const most = walk.survey ? MOST_PATHS.survey : MOST_PATHS.supposition;
  if (all.length <= most) return all;
  walk.partial = true;
  const half = (ended: boolean): State[] => all.filter(({ flow }) => !!flow === ended).slice(0, most / 2);
  return [...half(false), ...half(true)];
}

/** Takes each path through `items` in turn, for as long as it `goesOn`. */
export function through<T>(
  items: Iterable<T>,
  start: State,
  walk: Walk,
  step: (item: T, state: State) => State[],
  goesOn: (state: State) => boolean = ({ flow }) => !flow,
): State[] {
  let [live, ended]: [State[], State[]] = [[start], []];
  for (const item of items) {
    const next = joined(
      live.flatMap((state) => step(item, state)),
      walk,
    );
    live = next.filter(goesOn);
    if (live.length < next.length) ended = joined([...ended, ...next.filter((state) => !goesOn(state))], walk);
    if (live.length === 0) break;
  }
  return [...live, ...ended];
}

/** Runs `items` as a task runner does: in turn, until one fails. */
export const untilFailure = <T>(
  items: Iterable<T>,
  start: State,
  walk: Walk,
  step: (item: T, state: State) => State[],
): State[] => through(items, { ...start, status: 0 }, walk, step, ({ status }) => status === 0);
