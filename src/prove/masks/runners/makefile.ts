// Reads a Makefile into rules and variables, without running any of it.
import { resolve } from "node:path";
import type { Examination } from "../examination.ts";
import { filesLike } from "../shell/patterns.ts";
import { isKnown, UNKNOWN } from "../state.ts";
import { Conditionals } from "./make-conditionals.ts";
import { type Expansion, expand, indexOutside, type Variable, wordsOf } from "./make-expand.ts";

export interface Line {
  text: string;
  file: string;
  line: number;
  /** It is under a conditional that could not be decided. */
  uncertain?: boolean;
}

export interface Rule {
  needs: string[];
  recipe: Line[];
  variables: Map<string, Variable>;
  at: Line;
}

const MOST_FILES = 100;
const DEFAULTS = { MAKE: "make", SHELL: "/bin/sh", RM: "rm -f", CC: "cc", CXX: "g++", AR: "ar" };

/** A variable that make itself sets. */
export const builtInVariable = (name: string, cwd: string, goals: string[]): string | undefined =>
  new Map(Object.entries({ ...DEFAULTS, CURDIR: cwd, MAKECMDGOALS: goals.join(" ") })).get(name);

function logicalLines(text: string, file: string): Line[] {
  const lines: Line[] = [];
  let open: Line | undefined;
  for (const [index, raw] of text.split("\n").entries()) {
    if (open) open.text += `\n${raw.replace(/^\t/, "")}`;
    else lines.push({ text: raw, file, line: index + 1 });
    open = raw.endsWith("\\") ? lines.at(-1) : undefined;
  }
  return lines;
}

export class Makefile implements Expansion {
  readonly rules = new Map<string, Rule>();
  readonly variables = new Map<string, Variable>();
  readonly exported = new Set<string>();
  readonly files: string[] = [];
  /** Parts that could not be read, and that may change what recipes mean. */
  readonly unread: Line[] = [];
  readonly shared: Examination;
  readonly cwd: string;
  firstTarget: string | undefined;
  private readonly overrides: ReadonlyMap<string, string>;
  private readonly inherited: (name: string) => string | undefined;
  private current: Rule[] = [];
  /** Rules named a second time, whose recipe a new one replaces. */
  private readonly replaceable = new Set<Rule>();
  private readonly conditionals = new Conditionals(this);

  constructor(
    shared: Examination,
    cwd: string,
    overrides: ReadonlyMap<string, string>,
    inherited: (name: string) => string | undefined,
  ) {
    this.shared = shared;
    this.cwd = cwd;
    this.overrides = overrides;
    this.inherited = inherited;
  }

  readonly lookUp = (name: string): Variable | undefined => {
    const given = this.overrides.get(name);
    if (given !== undefined) return { value: given };
    const value = this.inherited(name);
    return this.variables.get(name) ?? (value === undefined ? undefined : { value, written: "" });
  };

  private assign(into: Map<string, Variable>, left: string, operator: string, text: string, uncertain?: boolean): void {
    const words = wordsOf(expand(left, this));
    const name = words.at(-1) ?? "";
    if (words.includes("export")) this.exported.add(name);
    const old = into.get(name) ?? this.lookUp(name);
    if (operator === "?=" && old) return;
    const uses = [...(operator === "+=" ? (old?.uses ?? []) : [])];
    const noting = (used: string): Variable | undefined => (uses.push(used) ? this.lookUp(used) : undefined);
    const early = operator.includes(":") || (operator === "+=" && old?.written !== undefined);
    const value =
      operator === "!=" ? UNKNOWN : early ? expand(text, { shared: this.shared, cwd: this.cwd, lookUp: noting }) : text;
    const after = (before: string | undefined, added: string): string =>
      operator === "+=" && before ? `${before} ${added}` : added;
    const made = { value: after(old?.value, value), written: early ? after(old?.written, text) : undefined, uses };
    into.set(name, uncertain && old && old.value !== made.value ? { ...made, value: UNKNOWN } : made);
  }

  private rulesFor(targets: string, at: Line): [string, Rule][] {
    return wordsOf(expand(targets, this)).map((target) => {
      const rule: Rule = this.rules.get(target) ?? { needs: [], recipe: [], variables: new Map(), at };
      this.rules.set(target, rule);
      return [target, rule];
    });
  }

  /** An assignment or a rule. With `into`, only an assignment. */
  private statement(text: string, at: Line, into?: Map<string, Variable>): boolean {
    const index = indexOutside(text, ":=;");
    const equals = index < 0 ? undefined : /^:{0,3}=/.exec(text.slice(index, index + 4))?.[0];
    if (equals) {
      const sign = /[?+!]/.test(text.charAt(index - 1)) ? text.charAt(index - 1) : "";
      const value = text.slice(index + equals.length).trim();
      this.assign(into ?? this.variables, text.slice(0, index - sign.length), sign + equals, value, at.uncertain);
      return true;
    }
    if (into || index < 0) return false;
    const double = text.charAt(index + 1) === ":";
    const [rules, rest] = [this.rulesFor(text.slice(0, index), at), text.slice(index + (double ? 2 : 1))];
    if (rules.filter(([, rule]) => this.statement(rest, at, rule.variables)).length > 0) return true;
    const semicolon = indexOutside(rest, ";");
    const [first = "", patterned] = expand(semicolon < 0 ? rest : rest.slice(0, semicolon), this).split(":");
    this.current = rules.map(([target, rule]) => {
      const named = wordsOf(patterned ?? first).filter((need) => need !== "|");
      rule.needs.push(...(patterned === undefined ? named : named.filter((need) => !need.includes("%"))));
      if (!/^\.[^/]*$|%/.test(target)) this.firstTarget ??= target;
      if (!double && rule.recipe.length > 0 && !at.uncertain) this.replaceable.add(rule);
      return rule;
    });
    if (semicolon >= 0) this.recipeLine({ ...at, text: rest.slice(semicolon + 1) });
    return true;
  }

  private recipeLine(line: Line): void {
    for (const rule of this.current) {
      if (this.replaceable.delete(rule)) rule.recipe = [];
      rule.recipe.push(line);
    }
  }

  private directive(text: string, at: Line, following: Iterator<Line>): void {
    const define = /^(?:(?:export|override)\s+)?define\s+([^\s=:]+)/.exec(text)?.[1];
    const [keyword = "", ...names] = wordsOf(text);
    if (define) {
      const body: string[] = [];
      for (let next = following.next(); !next.done && next.value.text.trim() !== "endef"; next = following.next())
        body.push(next.value.text);
      this.assign(this.variables, define, "=", body.join("\n"), at.uncertain);
    } else if (/^[-s]?include$/.test(keyword)) {
      const matching = (name: string): string[] =>
        name.includes("*") ? filesLike(name, this.cwd, this.shared) : [name];
      for (const name of wordsOf(expand(names.join(" "), this)).flatMap(matching))
        if (!this.read(resolve(this.cwd, name)) && keyword === "include")
          this.unread.push({ ...at, text: `the included file ${name}` });
    } else if (!this.statement(text, at)) {
      if (keyword === "export") for (const name of names) this.exported.add(name);
      else if (text.includes("(eval ")) this.unread.push({ ...at, text: "what `$(eval …)` defines" });
    }
  }

  /** Whether the file could be read. */
  read(file: string): boolean {
    const content = isKnown(file) && this.files.length < MOST_FILES ? this.shared.read(file) : undefined;
    if (content === undefined) return false;
    this.files.push(file);
    this.variables.set("MAKEFILE_LIST", { value: this.files.join(" "), written: "" });
    const lines = logicalLines(content, file).values();
    for (const raw of lines) {
      this.shared.spend(0.2 + this.conditionals.depth / 50);
      const prefix = this.variables.get(".RECIPEPREFIX")?.value.charAt(0) || "\t";
      const inRecipe = raw.text.startsWith(prefix) && this.current.length > 0;
      const text = inRecipe ? "" : (raw.text.replaceAll("\\\n", " ").split(/(?<!\\)#/, 1)[0] ?? "").trim();
      if (this.conditionals.read(text) || this.conditionals.any(false)) continue;
      const at = { ...raw, uncertain: this.conditionals.any(undefined) };
      if (inRecipe) this.recipeLine({ ...at, text: raw.text.slice(1) });
      else if (text) {
        this.current = [];
        this.directive(text, at, lines);
      }
    }
    return true;
  }
}
