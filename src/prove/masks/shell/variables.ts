import type { Assignment, CommandArgument } from "unbash";
import { type Scope, variable } from "../scope.ts";
import { isKnown, type State, UNKNOWN, withEntry, withVar } from "../state.ts";
import { type Expander, numberOf, numeral } from "./words.ts";

export const DECLARATIONS = new Set(["local", "declare", "typeset", "export", "readonly"]);

function valuesOf({ name, value, append, index }: Assignment, words: Expander, scope: Scope): readonly string[] {
  const old = variable(name, words.state, scope) ?? [];
  if (value.type === "ArrayValue")
    return [...(append ? old : []), ...value.elements.flatMap((element) => words.fields(element))];
  const text = words.text(value);
  if (index) return [UNKNOWN];
  if (!words.state.options.has(`integer ${name}`)) return [append ? (old[0] ?? "") + text : text, ...old.slice(1)];
  return [numeral((append ? numberOf(old[0] ?? "0") : 0) + words.number(text))];
}

function store(words: Expander, name: string, values: readonly string[] | undefined, exported: boolean): void {
  const state = values ? withVar(words.state, name, values) : words.state;
  const exports = exported || state.options.has("allexport");
  words.state = exports ? { ...state, exported: withEntry(state.exported, name, []) } : state;
}

export function assign(assignment: Assignment, words: Expander, scope: Scope, exported = false): void {
  store(words, assignment.name, valuesOf(assignment, words, scope), exported);
}

/** `local`, `export` and their relatives, which succeed whatever a substitution in them did. */
export function declare(builtin: string, args: readonly CommandArgument[], words: Expander, scope: Scope): State {
  const flags = args.flatMap((arg) => (arg.type === "Word" && arg.value.startsWith("-") ? arg.value : [])).join("");
  const exported = builtin === "export" || flags.includes("x");
  const local = builtin !== "export" && builtin !== "readonly" && !flags.includes("g");
  for (const arg of args) {
    const [name = "", ...given] = arg.type === "Word" ? words.text(arg).split("=") : [arg.name];
    if (name.startsWith("-") || !isKnown(name)) continue;
    if (flags.includes("i"))
      words.state = { ...words.state, options: withEntry(words.state.options, `integer ${name}`, true) };
    const { hidden, vars } = words.state;
    const hides = local && hidden && !hidden.has(name);
    if (hides) words.state = { ...words.state, hidden: new Map(hidden).set(name, vars.get(name)) };
    const plain = given.length > 0 ? [given.join("=")] : hides ? [] : undefined;
    const values = /[nA]/.test(flags) ? [UNKNOWN] : arg.type === "Word" ? plain : valuesOf(arg, words, scope);
    store(words, flags.includes("f") ? `${name}()` : name, values, exported);
    // What is written through a reference is not followed.
    if (flags.includes("n")) words.state = { ...words.state, effects: { ...words.state.effects, doubt: true } };
  }
  return { ...words.state, status: 0 };
}
