// `test`, `[` and `[[`. An answer is undefined where only running the check would tell.
import { resolve } from "node:path";
import type { TestExpression } from "unbash";
import { type Scope, variable } from "../scope.ts";
import { isKnown, type State } from "../state.ts";
import { operate } from "./arithmetic.ts";
import { matches } from "./patterns.ts";
import { type Expander, numberOf } from "./words.ts";

type Answer = boolean | undefined;

const NUMERIC: Record<string, string> = { "-eq": "==", "-ne": "!=", "-lt": "<", "-le": "<=", "-gt": ">", "-ge": ">=" };

const not = (answer: Answer): Answer => (answer === undefined ? undefined : !answer);
const some = (answers: Answer[]): Answer => answers.includes(true) || (answers.includes(undefined) ? undefined : false);
const every = (answers: Answer[]): Answer => not(some(answers.map(not)));
const filled = (text: string): Answer => (isKnown(text) ? text !== "" : /[^\0]/.test(text) || undefined);

function fileTest(operator: string, name: string, { cwd, effects }: State, { walk }: Scope): Answer {
  if (!isKnown(cwd + name) || !/^-[efdrxs]$/.test(operator)) return undefined;
  const path = resolve(cwd, name);
  const [made, kind] = [effects.files.get(path), walk.shared.kindAt(path)];
  if (made !== undefined) return made ? /[efr]/.test(operator) || undefined : effects.wrote ? undefined : false;
  if (!kind || !name) return effects.wrote || effects.leaked ? undefined : false;
  if (operator === "-s") return undefined;
  return operator === "-d" ? kind === "folder" : operator !== "-f" || kind === "file";
}

function unary(operator: string, operand: string, state: State, scope: Scope): Answer {
  if (operator === "-n") return filled(operand);
  if (operator === "-z") return not(filled(operand));
  if (operator === "-v") return variable(operand, state, scope) !== undefined;
  return fileTest(operator, operand, state, scope);
}

function compare(operator: string, left: number, right: number): Answer {
  const result = operate(NUMERIC[operator] ?? "", left, right);
  return Number.isNaN(result) ? undefined : result === 1;
}

export function test(args: readonly string[], state: State, scope: Scope): Answer {
  const [first = "", second = "", third = ""] = args;
  const of = (part: readonly string[]): Answer => test(part, state, scope);
  if (args.length < 2) return filled(first);
  if (args.length === 3 && /^(?:==?|!=)$/.test(second))
    return isKnown(first + third) ? (first === third) !== (second === "!=") : undefined;
  if (args.length === 3 && Object.hasOwn(NUMERIC, second))
    return first === "" || third === "" ? false : compare(second, numberOf(first), numberOf(third));
  if (args.includes("(") || args.length > 40) return undefined;
  for (const [word, combine] of [["-o", some] as const, ["-a", every] as const]) {
    const index = args.indexOf(word, 1);
    if (index > 0) return combine([of(args.slice(0, index)), of(args.slice(index + 1))]);
  }
  if (first === "!") return not(of(args.slice(1)));
  return args.length === 2 ? unary(first, second, state, scope) : undefined;
}

export function bracketTest(node: TestExpression, words: Expander, scope: Scope): Answer {
  const of = (part: TestExpression): Answer => bracketTest(part, words, scope);
  switch (node.type) {
    case "TestGroup":
      return of(node.expression);
    case "TestNot":
      return node.negations.length % 2 ? not(of(node.operand)) : of(node.operand);
    case "TestLogical":
      return (node.operator === "&&" ? every : some)(node.operands.map(of));
    case "TestUnary":
      return unary(node.operator, words.text(node.operand), words.state, scope);
    default: {
      const left = words.text(node.left);
      if (node.operator in NUMERIC)
        return compare(node.operator, words.number(left), words.number(words.text(node.right)));
      const same = /^(?:==?|!=)$/.test(node.operator) ? matches(words.pattern(node.right), left) : undefined;
      return node.operator === "!=" ? not(same) : same;
    }
  }
}
