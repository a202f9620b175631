// Make's variables and functions.
import { basename, dirname, resolve } from "node:path";
import type { Examination } from "../examination.ts";
import { filesLike } from "../shell/patterns.ts";
import { isKnown, UNKNOWN } from "../state.ts";

export interface Variable {
  value: string;
  /** The text as written, where `value` has been expanded already. */
  written?: string;
  /** The variables that went into an expanded value. */
  uses?: string[];
}

export interface Expansion {
  shared: Examination;
  cwd: string;
  lookUp(name: string): Variable | undefined;
  /** Told of each `$(shell …)`. */
  onShell?(command: string): void;
}

const DEEPEST = 40;
const LONGEST = 200_000;
export const wordsOf = (text: string): string[] => text.split(/\s+/).filter(Boolean);

/** The index of the first of `chars` that is outside any `$(…)`, or -1. */
export function indexOutside(text: string, chars: string, from = 0): number {
  for (let index = from, depth = 0; index < text.length; index++) {
    const char = text.charAt(index);
    if (depth === 0 && chars.includes(char)) return index;
    if (char === "(" || char === "{") depth++;
    else if ((char === ")" || char === "}") && depth > 0) depth--;
  }
  return -1;
}

export function splitArguments(text: string): string[] {
  const parts: string[] = [];
  let from = 0;
  for (let comma = indexOutside(text, ","); comma >= 0; comma = indexOutside(text, ",", from)) {
    parts.push(text.slice(from, comma));
    from = comma + 1;
  }
  return [...parts, text.slice(from)];
}

/** What `%` stands for if `word` matches `pattern`. */
export function stemOf(pattern: string, word: string): string | undefined {
  const [head = "", tail] = pattern.split("%");
  if (tail === undefined) return pattern === word ? "" : undefined;
  const fits = word.length >= head.length + tail.length && word.startsWith(head) && word.endsWith(tail);
  return fits ? word.slice(head.length, word.length - tail.length) : undefined;
}

const each = (text: string, change: (word: string) => string): string =>
  wordsOf(text).map(change).filter(Boolean).join(" ");
const anyOf = (patterns: string, word: string): boolean =>
  wordsOf(patterns).some((one) => stemOf(one, word) !== undefined);
const patsubst = (from: string, to: string, text: string): string =>
  each(text, (word) => (stemOf(from, word) === undefined ? word : to.replace("%", () => stemOf(from, word) ?? "")));

const TEXT_FUNCTIONS: Record<string, (a: string, b: string, c: string) => string> = {
  patsubst,
  subst: (from, to, text) => (from ? text.replaceAll(from, () => to) : text),
  strip: (text) => wordsOf(text).join(" "),
  sort: (text) => [...new Set(wordsOf(text))].sort().join(" "),
  findstring: (part, text) => (text.includes(part) ? part : ""),
  filter: (patterns, text) => each(text, (word) => (anyOf(patterns, word) ? word : "")),
  "filter-out": (patterns, text) => each(text, (word) => (anyOf(patterns, word) ? "" : word)),
  addprefix: (prefix, text) => each(text, (word) => prefix + word),
  addsuffix: (suffix, text) => each(text, (word) => word + suffix),
  firstword: (text) => wordsOf(text)[0] ?? "",
  lastword: (text) => wordsOf(text).at(-1) ?? "",
  dir: (text) => each(text, (word) => `${dirname(word)}/`),
  notdir: (text) => each(text, (word) => basename(word)),
  info: () => "",
  warning: () => "",
};

function applied(name: string, rest: string, context: Expansion, depth: number): string {
  const args = splitArguments(rest);
  const arg = (index: number, inner = context): string => expand(args[index] ?? "", inner, depth);
  const given = (values: Map<string, string>): Expansion => ({
    ...context,
    lookUp: (key) => (values.has(key) ? { value: values.get(key) ?? "", written: "" } : context.lookUp(key)),
  });
  if (name === "shell") context.onShell?.(expand(rest, context, depth));
  if (name === "if") return isKnown(arg(0)) ? arg(arg(0).trim() ? 1 : 2) : UNKNOWN;
  if (name === "or") return args.map((_, index) => arg(index).trim()).find(Boolean) ?? "";
  if (name === "foreach")
    return wordsOf(arg(1))
      .map((word) => arg(2, given(new Map([[arg(0).trim(), word]]))))
      .join(" ");
  if (name === "call") {
    const values = new Map(args.map((_, index) => [String(index), arg(index)]));
    return expand(context.lookUp(arg(0).trim())?.value ?? "", given(values), depth);
  }
  if (name === "abspath" || name === "realpath") return each(arg(0), (path) => resolve(context.cwd, path));
  if (name === "wildcard")
    return each(arg(0), (path) =>
      /[*?\0]/.test(path)
        ? filesLike(path, context.cwd, context.shared).join(" ")
        : context.shared.kindAt(resolve(context.cwd, path))
          ? path
          : "",
    );
  const values = [arg(0), arg(1), arg(2)] as const;
  const known = Object.hasOwn(TEXT_FUNCTIONS, name) && (values.every(isKnown) || /^(?:info|warning)$/.test(name));
  return known ? (TEXT_FUNCTIONS[name]?.(...values) ?? "") : UNKNOWN;
}

function reference(inside: string, context: Expansion, depth: number): string {
  const call = /^([a-z-]+)\s+/.exec(inside);
  if (call) return applied(call[1] ?? "", inside.slice(call[0].length), context, depth);
  const [name = "", change] = expand(inside, context, depth).split(":");
  const variable = isKnown(name) ? context.lookUp(name) : { value: UNKNOWN };
  const value = variable?.written === undefined ? expand(variable?.value ?? "", context, depth) : variable.value;
  const [from = "", to = ""] = change?.split("=") ?? [];
  return change === undefined
    ? value
    : from.includes("%")
      ? patsubst(from, to, value)
      : patsubst(`%${from}`, `%${to}`, value);
}

export function expand(text: string, context: Expansion, depth = 0): string {
  if (depth > DEEPEST) return UNKNOWN;
  let [result, from] = ["", 0];
  for (let index = text.indexOf("$"); index >= 0; index = text.indexOf("$", from)) {
    context.shared.spend(0.2);
    const next = text.charAt(index + 1);
    const bracketed = next === "(" || next === "{";
    const end = bracketed ? indexOutside(text, next === "(" ? ")" : "}", index + 2) : index + 1;
    if (end < 0 || result.length > LONGEST) return UNKNOWN;
    result += text.slice(from, index);
    result += next === "$" ? "$" : reference(bracketed ? text.slice(index + 2, end) : next, context, depth + 1);
    from = end + 1;
  }
  return result + text.slice(from);
}
