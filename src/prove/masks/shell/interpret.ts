import type { Case, Elif, If, SyntaxNode } from "unbash";
import { joined } from "../paths.ts";
import type { Scope } from "../scope.ts";
import { decide, lose, type State, withEntry, withStatus } from "../state.ts";
import { bracketTest } from "./conditions.ts";
import { andOr, inBackground, pipeline, sequence } from "./lists.ts";
import { arithmetic, countingLoop, forLoop, whileLoop } from "./loops.ts";
import { matches } from "./patterns.ts";
import { doubted, subshell, watched } from "./process.ts";
import { redirected } from "./redirects.ts";
import { finished, simpleCommand } from "./simple.ts";
import { expanders } from "./substitutions.ts";

function branches(node: If, start: State, scope: Scope): State[] {
  const taken: State[] = [];
  let left = [start];
  for (const { clause, then } of [node, ...node.elif] as (If | Elif)[]) {
    const tested = left.flatMap((state) => scope.node(clause, state, { ...scope, tested: true, condition: true }));
    for (const end of tested.filter(({ flow, status }) => flow || status === 0))
      taken.push(...(end.flow ? [end] : scope.node(then, end, scope)));
    left = tested.filter(({ flow, status }) => !flow && status !== 0).map((end) => lose(end, "condition"));
    left = joined(left, scope.walk);
  }
  return [...taken, ...left.flatMap((end) => (node.else ? scope.node(node.else, end, scope) : withStatus(end, 0)))];
}

const cases = ({ word, items }: Case, start: State, scope: Scope): State[] =>
  expanders([word], start, scope).flatMap((words) => {
    const [text, taken] = [words.text(word), [] as State[]];
    let { state } = words;
    for (const { pattern, body, terminator } of items) {
      const answers = pattern.map((each) => matches(words.pattern(each), text));
      if (answers.every((answer) => answer === false)) continue;
      if (!answers.includes(true)) state = withStatus(decide(state, undefined)[0] ?? state, start.status);
      const ends = scope.node(body, state, scope);
      taken.push(...(terminator?.includes("&") ? ends.flatMap((end) => (end.flow ? end : doubted(end))) : ends));
      if (answers.includes(true)) return taken;
    }
    return [...taken, withStatus(state, 0)];
  });

/** The states in which a piece of shell can end. */
export function interpret(node: SyntaxNode, state: State, outer: Scope): State[] {
  outer.walk.spend(1 + state.vars.size / 50);
  const scope = { ...outer, at: { source: outer.at.source, pos: node.pos } };
  const settled = (ends: State[]): State[] => ends.flatMap((end) => watched(finished(end), scope));
  switch (node.type) {
    case "Script":
    case "CompoundList":
      return sequence(node.commands, state, scope);
    case "Command":
      return settled(simpleCommand(node, state, scope));
    case "AndOr":
      return andOr(node, state, scope);
    case "Pipeline":
      return pipeline(node, state, scope);
    case "BraceGroup":
      return interpret(node.body, state, scope);
    case "Subshell":
      return settled(subshell(state, scope, (child) => interpret(node.body, child, scope)));
    case "Redirected":
      return expanders(node.redirects, state, scope).flatMap((words) =>
        redirected(node.redirects, words, scope, (from, inner) => interpret(node.command, from, inner)),
      );
    case "If":
      return branches(node, state, scope);
    case "Case":
      return cases(node, state, scope);
    case "For":
    case "Select":
      return forLoop(node, state, scope);
    case "While":
      return whileLoop(node, state, scope);
    case "ArithmeticFor":
      return countingLoop(node, state, scope);
    case "ArithmeticCommand":
      return settled(arithmetic(node.expression, state, scope));
    case "TestCommand":
      return settled(
        expanders([node.expression], state, scope).flatMap((words) =>
          decide(words.state, scope.walk.survey ? undefined : bracketTest(node.expression, words, scope)),
        ),
      );
    case "Function": {
      const functions = withEntry(state.functions, node.name.value, { node, source: scope.at.source });
      return [{ ...state, functions, status: 0 }];
    }
    case "Coproc":
      return inBackground(state, scope, (child) => interpret(node.body, child, scope));
    default:
      return doubted(state);
  }
}
