import type { ArithmeticExpression, ArithmeticFor, CompoundList, For, Select, While, Word } from "unbash";
import { joined, through } from "../paths.ts";
import type { Scope } from "../scope.ts";
import { decide, isKnown, lose, type State, UNKNOWN, withStatus, withVar } from "../state.ts";
import { filesLike } from "./patterns.ts";
import { expanders } from "./substitutions.ts";
import type { Expander } from "./words.ts";

const MOST_ROUNDS = 60;
/** Two rounds show whether a later one forgets an earlier one's failure. */
const GUESSED_ROUNDS = 2;

/** One round. A path that is to leave the loop keeps its `flow`, for `leave` to settle. */
const round = (body: CompoundList, state: State, scope: Scope): State[] =>
  scope
    .node(body, state, scope)
    .map((end) => (end.flow === "continue" && end.levels === 1 ? { ...end, flow: undefined } : end));

function leave(state: State): State {
  if (state.flow !== "break" && state.flow !== "continue") return state;
  return (state.levels ?? 1) > 1 ? { ...state, levels: (state.levels ?? 1) - 1 } : { ...state, flow: undefined };
}

function itemsOf(word: Word, words: Expander, { walk }: Scope): string[] {
  const isPattern = word.parts?.some(({ type }) => type === "Glob");
  return words
    .fields(word)
    .flatMap((field) => (isPattern ? filesLike(field, words.state.cwd, walk.shared) : field))
    .flatMap((item) => (isKnown(item) || word.text.startsWith('"') ? item : [item, item + UNKNOWN]));
}

export const forLoop = (node: For | Select, start: State, scope: Scope): State[] =>
  expanders(node.wordlist ?? [], start, scope).flatMap((words) => {
    const items = node.wordlist?.flatMap((word) => itemsOf(word, words, scope)) ?? start.args.slice(1);
    if (items.length === 0) return [withStatus(words.state, 0)];
    return through(items.entries(), words.state, scope.walk, ([index, item], state) => {
      const entered = index > 0 && state.status !== 0 ? lose(state, "loop") : state;
      return round(node.body, withVar(entered, node.name.value, [item]), scope);
    }).map(leave);
  });

/** Repeats `body` for as long as `test` succeeds. */
function repeat(start: State, scope: Scope, test: (state: State, scope: Scope) => State[], body: typeof test): State[] {
  let [live, guessed] = [[start], 0];
  const ended: State[] = [];
  for (let count = 0; live.length > 0 && count < MOST_ROUNDS; count++) {
    const inner = { ...scope, round: scope.round + UNKNOWN.repeat(Math.min(count, GUESSED_ROUNDS)) };
    const before = ended.length;
    const next = live.flatMap((state) =>
      test(state, inner).flatMap((end) => {
        if (!end.flow && end.status === 0) return body(state.status === 0 ? end : lose(end, "loop"), inner);
        ended.push(end.flow ? end : withStatus(end, count === 0 ? 0 : state.status));
        return [];
      }),
    );
    ended.push(...next.filter(({ flow }) => flow));
    live = joined(
      next.filter(({ flow }) => !flow),
      scope.walk,
    );
    if (ended.length > before && ++guessed > GUESSED_ROUNDS) return joined(ended.map(leave), scope.walk);
  }
  if (live.length > 0) scope.walk.partial = true;
  return joined(ended.map(leave), scope.walk);
}

export const whileLoop = ({ kind, clause, body }: While, start: State, scope: Scope): State[] =>
  repeat(
    start,
    scope,
    (state, inner) =>
      inner.node(clause, state, { ...inner, tested: true, condition: true }).map((end) => {
        const noted = end.status === 0 ? end : lose(end, "condition");
        return kind === "while" || end.flow ? noted : withStatus(noted, end.status === 0 ? 1 : 0);
      }),
    (state, inner) => round(body, state, inner),
  );

/** `(( ))`, which succeeds if its value is not zero. */
export const arithmetic = (expression: ArithmeticExpression | undefined, state: State, scope: Scope): State[] =>
  expanders(expression ? [expression] : [], state, scope).flatMap((words) => {
    const value = words.calculate(expression);
    return decide(words.state, Number.isNaN(value) ? undefined : value !== 0);
  });

export function countingLoop({ initialize, test, update, body }: ArithmeticFor, start: State, scope: Scope): State[] {
  const effect = (expression: ArithmeticExpression | undefined, state: State): State =>
    state.flow ? state : withStatus(arithmetic(expression, state, scope)[0] ?? state, state.status);
  return repeat(
    effect(initialize, start),
    scope,
    (state) => (test ? arithmetic(test, state, scope) : decide(state, true)),
    (state, inner) => round(body, state, inner).map((end) => effect(update, end)),
  );
}
