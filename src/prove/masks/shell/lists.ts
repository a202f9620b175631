// Commands joined by `;`, `&`, `&&`, `||` and `|`.

import type { AndOr, CommandNode, Pipeline, Statement } from "unbash";
import { joined, MOST_OUTCOMES, through } from "../paths.ts";
import type { Scope } from "../scope.ts";
import { lose, type State, UNKNOWN, withEntry, withStatus, withVar } from "../state.ts";
import { capturing, subshell, watched } from "./process.ts";

const FIRST_JOB = 40_000;

export function inBackground(state: State, scope: Scope, body: (child: State) => State[]): State[] {
  const job = String(Math.max(FIRST_JOB, Number(state.vars.get("!")?.[0] ?? 0) + 1));
  return subshell(state, scope, body).map((end) => ({
    ...withVar(end.status === 0 ? end : lose(end, "background"), "!", [job]),
    jobs: withEntry(end.jobs, job, end.status),
    status: 0,
  }));
}

export const sequence = (statements: readonly Statement[], start: State, scope: Scope): State[] =>
  through(
    statements.entries(),
    statements.length > 0 ? start : withStatus(start, 0),
    scope.walk,
    ([index, { command, background }], before) => {
      const passed = index > 0 && before.status !== 0;
      const state = passed ? lose(before, before.options.has("errexit") ? "exempt" : "sequence") : before;
      if (!background) return scope.node(command, state, scope);
      const job = { ...scope, tested: scope.tested && !state.options.has("dash") };
      return inBackground(state, job, (child) => scope.node(command, child, job));
    },
  );

export const andOr = ({ commands, operators }: AndOr, start: State, scope: Scope): State[] =>
  through(commands.entries(), start, scope.walk, ([index, command], state) => {
    const operator = operators[index - 1];
    if (operator && (operator === "&&") !== (state.status === 0)) return [state];
    const inner = index < operators.length ? { ...scope, tested: true } : scope;
    return scope.node(command, operator === "||" ? lose(state, "or") : state, inner);
  });

function stages(commands: readonly CommandNode[], start: State, scope: Scope): State[] {
  let paths = [{ state: start, statuses: [] as number[], stdin: scope.stdin }];
  for (const [index, command] of commands.entries()) {
    const last = index === commands.length - 1;
    paths = paths.flatMap(({ state, statuses, stdin }) => {
      const here = (from: State): State[] => scope.node(command, from, { ...scope, stdin });
      const apart = (from: State): State[] => subshell(from, scope, here);
      const from = withStatus(state, start.status);
      const ends = last
        ? (state.options.has("lastpipe") ? here : apart)(from).map((end) => [end, UNKNOWN] as const)
        : capturing(from, (piped) => joined(apart(piped), scope.walk));
      return ends.map(([end, output]) => ({ state: end, statuses: [...statuses, end.status], stdin: output }));
    });
    if (paths.length > MOST_OUTCOMES) scope.walk.partial = true;
    paths = paths.slice(0, MOST_OUTCOMES);
  }
  return paths.map(({ state, statuses }) => {
    const failed = statuses.findLast((status) => status !== 0) ?? 0;
    const status = state.options.has("pipefail") ? failed : state.status;
    const noted = status === 0 && failed !== 0 ? lose(state, "pipe") : state;
    return withStatus(withVar(noted, "PIPESTATUS", statuses.map(String)), status);
  });
}

export function pipeline({ prefixes, commands }: Pipeline, start: State, outer: Scope): State[] {
  const negations = prefixes.filter(({ type }) => type === "Negation").length;
  const [only] = commands;
  // Inside a group, bash lets `!` suspend errexit and the ERR trap only if errexit is on already.
  const unguarded =
    commands.length === 1 &&
    only?.type === "BraceGroup" &&
    !start.options.has("posix") &&
    !start.options.has("errexit");
  const scope = negations > 0 && !unguarded ? { ...outer, tested: true } : outer;
  const ends =
    only && commands.length === 1
      ? scope.node(only, start, scope)
      : stages(commands, start, scope).flatMap((end) => watched(end, scope));
  if (negations % 2 === 0) return ends;
  const loss = outer.condition ? "condition" : "negation";
  return ends.map((end) => (end.flow ? end : end.status === 0 ? withStatus(end, 1) : withStatus(lose(end, loss), 0)));
}
