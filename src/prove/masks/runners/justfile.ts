// Reads a justfile into recipes, variables and settings.
import { dirname, resolve } from "node:path";
import type { Examination } from "../examination.ts";
import { UNKNOWN } from "../state.ts";

export interface Recipe {
  name: string;
  parameters: string[];
  /** What runs before and after it, each as a name and its arguments' expressions. */
  before: string[][];
  after: string[][];
  attributes: string;
  lines: { text: string; line: number }[];
  file: string;
  line: number;
}

export interface Justfile {
  recipes: Map<string, Recipe>;
  /** Variables, aliases and settings, as `name`, `alias name` and `set name`. */
  values: Map<string, string>;
  files: string[];
}

export type LookUp = (name: string) => string | undefined;

const STRING = /"(?:[^"\\]|\\.)*"|'[^']*'/g;
const TOKEN = /(?:"(?:[^"\\]|\\.)*"|'[^']*'|`[^`]*`|[^\s:()#"'`])+|[:()#]/g;

export const stringsIn = (text: string): string[] => (text.match(STRING) ?? []).map((string) => string.slice(1, -1));

/** The value of strings and variables joined by `+` and `/`. */
export function evaluate(expression: string, lookUp: LookUp): string {
  const tokens = expression.match(/"(?:[^"\\]|\\.)*"|'[^']*'|[\w-]+|\S/g) ?? [];
  if (tokens.join("") === "just_executable()") return "just";
  if (tokens.some((token) => /^[^\w"'+/]/.test(token))) return UNKNOWN;
  const value = (token: string): string =>
    /^["']/.test(token) ? token.slice(1, -1).replaceAll('\\"', '"') : (lookUp(token) ?? UNKNOWN);
  return tokens.map((token) => (token === "+" ? "" : token === "/" ? token : value(token))).join("");
}

function dependencies(tokens: string[]): string[][] {
  const found: string[][] = [];
  let open = false;
  for (const token of tokens) {
    if (token === "(") found.push([]);
    else if (token !== ")") open ? found.at(-1)?.push(token) : found.push([token]);
    open = token === "(" || (open && token !== ")");
  }
  return found;
}

function header(text: string): Pick<Recipe, "name" | "parameters" | "before" | "after"> | undefined {
  const all: string[] = text.match(TOKEN) ?? [];
  const tokens = all.includes("#") ? all.slice(0, all.indexOf("#")) : all;
  const colon = tokens.indexOf(":");
  if (colon < 1) return undefined;
  const [name = "", ...parameters] = tokens.slice(0, colon);
  const rest = tokens.slice(colon + 1);
  const split = rest.includes("&&") ? rest.indexOf("&&") : rest.length;
  return {
    name: name.replace(/^@/, ""),
    parameters,
    before: dependencies(rest.slice(0, split)),
    after: dependencies(rest.slice(split + 1)),
  };
}

export function readJustfile(
  file: string,
  shared: Examination,
  into: Justfile = { recipes: new Map(), values: new Map(), files: [] },
): Justfile {
  if (into.files.includes(file)) return into;
  into.files.push(file);
  let [recipe, attributes]: [Recipe | undefined, string] = [undefined, ""];
  for (const [index, text] of (shared.read(file) ?? "").split("\n").entries()) {
    shared.spend(0.2);
    if (/^\s/.test(text)) recipe?.lines.push({ text: text.trim(), line: index + 1 });
    if (/^(?:\s|#|$)/.test(text) || text.length > 5000) continue;
    recipe = undefined;
    const assigned = /^(?:export +)?((?:(?:set|alias) +)?[\w-]+) *(?::=(.*))?$/.exec(text);
    if (text.startsWith("[")) attributes += text;
    else if (assigned)
      into.values.set((assigned[1] ?? "").replace(/ +/, " "), assigned[2]?.split(/ #[^"']*$/)[0]?.trim() ?? "true");
    else if (/^import\?? /.test(text)) readJustfile(resolve(dirname(file), stringsIn(text)[0] ?? ""), shared, into);
    else {
      const found = header(text);
      recipe = found && { ...found, attributes, lines: [], file, line: index + 1 };
      const elsewhere = /\bwindows\b/.test(attributes) && !/\b(?:unix|linux|macos)\b/.test(attributes);
      if (recipe && !elsewhere) into.recipes.set(recipe.name, recipe);
      attributes = "";
    }
  }
  return into;
}
