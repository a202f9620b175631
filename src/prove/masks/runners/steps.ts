// What Make, just and Task have in common.
import type { Scope } from "../scope.ts";
import { lose, type State, withEffects, withStatus } from "../state.ts";

/** Carries on after a step that failed, because `setting` says so at `scope`. */
export const ignoring = (ends: State[], before: State, setting: string | undefined, scope: Scope): State[] =>
  ends.map((end) => {
    if (!setting || end.status === 0) return end;
    const { failure } = end.effects;
    const here =
      failure && !before.effects.failure
        ? withEffects(end, { failure: { command: failure.command, at: scope.at } })
        : end;
    return withStatus(lose(here, "ignored", setting), 0);
  });

/** Runs a task only the first time that a path needs it. The mark is kept with the runner's own options. */
export function onlyOnce(name: string, state: State, body: (state: State) => State[]): State[] {
  const mark = `made ${name}`;
  return state.options.has(mark) ? [state] : body({ ...state, options: new Map(state.options).set(mark, true) });
}
