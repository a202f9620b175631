// Word expansion. Substitutions have run by now, and their output is handed in.
import type { ArithmeticExpression, ParameterExpansionPart, SyntaxNode, Word, WordPart } from "unbash";
import { type Scope, variable } from "../scope.ts";
import { isKnown, type State, UNKNOWN, withVar } from "../state.ts";
import { calculate } from "./arithmetic.ts";
import { braces, quoted, trimmed } from "./patterns.ts";

export const numberOf = (text: string): number => (/^\s*[-+]?\d+\s*$/.test(text) ? Number(text) : Number.NaN);
export const numeral = (value: number): string => (Number.isNaN(value) ? UNKNOWN : String(value));

const MOST_FIELDS = 500;
const EXPANSIONS = new Set(["SimpleExpansion", "ParameterExpansion", "CommandExpansion"]);

/** Expands the words of one command. Expansions may assign, so `state` is to be read afterwards. */
export class Expander {
  state: State;
  /** The status of the last command substitution. */
  readonly status: number | undefined;
  private readonly scope: Scope;
  private readonly outputs: ReadonlyMap<SyntaxNode, string>;

  constructor(state: State, scope: Scope, outputs: ReadonlyMap<SyntaxNode, string> = new Map(), status?: number) {
    this.state = state;
    this.scope = scope;
    this.outputs = outputs;
    this.status = status;
  }

  private named(name: string): readonly string[] | undefined {
    const { status, args, options } = this.state;
    if (name === "?") return [String(status)];
    if (name === "#") return [args.every(isKnown) ? String(args.length - 1) : UNKNOWN];
    if (name === "@" || name === "*") return args.slice(1);
    if (name === "-") return [options.has("errexit") ? "ehB" : "hB"];
    if (/^\d+$/.test(name)) return Number(name) < args.length ? [args[Number(name)] ?? ""] : undefined;
    return variable(name, this.state, this.scope);
  }

  private parameter({ parameter, prefix, index, operation }: ParameterExpansionPart): readonly string[] {
    const all = this.named(parameter);
    const many = /^[@*]$/.test(index?.text ?? parameter);
    const position = index && !many ? this.number(this.text(index)) : 0;
    if (Number.isNaN(position) || prefix === "!") return [UNKNOWN];
    const one = all?.at(position) ?? (all?.every(isKnown) === false ? UNKNOWN : undefined);
    const values = many ? (all ?? []) : [one ?? ""];
    const text = values.join(" ");
    // An unknown element may stand for any number of them.
    if (prefix === "#") return [isKnown(text) ? String(many ? values.length : text.length) : UNKNOWN];
    if (!operation) return values;
    if (operation.type === "Remove")
      return values.map((value) => trimmed(value, operation.operator, this.pattern(operation.operand)));
    if (operation.type !== "Default" || text === UNKNOWN) return [UNKNOWN];
    const absent = operation.operator.startsWith(":") ? text === "" : one === undefined;
    if (operation.operator.endsWith("+")) return absent ? [] : this.fields(operation.operand);
    if (!absent) return values;
    if (operation.operator.endsWith("?")) this.state = { ...this.state, status: 1, flow: "exit" };
    const fallback = [this.text(operation.operand)];
    if (operation.operator.endsWith("=")) this.state = withVar(this.state, parameter, fallback);
    return fallback;
  }

  private values(part: WordPart): readonly string[] {
    switch (part.type) {
      case "Literal":
      case "SingleQuoted":
      case "AnsiCQuoted":
      case "Glob":
        return [part.value];
      case "DoubleQuoted":
      case "LocaleString": {
        const [only] = part.parts;
        const spreads = only && part.parts.length === 1 && only.type !== "Literal" && only.text.includes("@");
        return spreads && only.type !== "CommandExpansion" ? this.values(only) : [this.joined(part.parts)];
      }
      case "SimpleExpansion":
        return (this.named(part.text.slice(1)) ?? [""]).slice(0, /[@*]/.test(part.text) ? undefined : 1);
      case "ParameterExpansion":
        return this.parameter(part);
      case "CommandExpansion":
        return [this.outputs.get(part) ?? UNKNOWN];
      case "ArithmeticExpansion":
        return [numeral(this.calculate(part.expression))];
      case "BraceExpansion":
        return braces(part.text);
      default:
        return [UNKNOWN];
    }
  }

  joined(parts: readonly WordPart[]): string {
    return parts.map((part) => this.values(part).join(" ")).join("");
  }

  /** A word that is not split, as in an assignment. */
  text(word: Word): string {
    const text = word.parts ? this.joined(word.parts) : word.value;
    return /^~(?:\/|$)/.test(word.text) ? `${this.named("HOME")?.[0] ?? UNKNOWN}${text.slice(1)}` : text;
  }

  pattern(word: Word): string {
    if (!word.parts) return word.text;
    const live = (part: WordPart): boolean => part.type === "Glob" || EXPANSIONS.has(part.type);
    return word.parts.map((part) => (live(part) ? this.joined([part]) : quoted(this.joined([part])))).join("");
  }

  /** The arguments that a word becomes. Patterns stay as written. */
  fields(word: Word): string[] {
    if (!word.parts || word.text.startsWith("~")) return [this.text(word)];
    const [first] = word.parts;
    if (first?.type === "BraceExpansion" && word.parts.length === 1) return braces(first.text);
    const fields: (string | undefined)[] = [undefined];
    for (const part of word.parts) {
      const splits = EXPANSIONS.has(part.type);
      const values = splits ? this.joined([part]).split(/\s+/) : this.values(part);
      for (const [index, value] of values.slice(0, MOST_FIELDS).entries()) {
        if (index > 0) fields.push(undefined);
        if (value || !splits) fields.push((fields.pop() ?? "") + value);
      }
    }
    return fields.filter((field) => field !== undefined);
  }

  /** An operand of arithmetic: a number, or the name of a variable that holds one. */
  number(text: string): number {
    return numberOf((/^[A-Za-z_]\w*$/.test(text) ? this.named(text)?.[0] : text) || "0");
  }

  private operand(node: ArithmeticExpression): number {
    if (node.type !== "ArithmeticWord") return numberOf(this.outputs.get(node) ?? UNKNOWN);
    if (node.parts) return this.number(this.joined(node.parts));
    const [, name, index] = /^(\w+)\[(\d+)\]$/.exec(node.value) ?? [];
    if (name) return numberOf(this.named(name)?.[Number(index)] ?? UNKNOWN);
    return this.number(node.value.startsWith("$") ? (this.named(node.value.slice(1))?.[0] ?? "") : node.value);
  }

  calculate(expression: ArithmeticExpression | undefined): number {
    return calculate(expression, {
      read: (operand) => this.operand(operand),
      write: (name, value) => {
        const [base = name, index] = name.split("[");
        this.state = withVar(this.state, base, [index ? UNKNOWN : numeral(value)]);
      },
    });
  }
}
