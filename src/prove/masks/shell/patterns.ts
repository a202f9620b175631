import { join } from "node:path";
import { globSync } from "tinyglobby";
import { type Examination, ifPossible } from "../examination.ts";
import { isKnown, UNKNOWN } from "../state.ts";

const MOST_FILES = 3;
const LONGEST_RANGE = 50;

export const quoted = (text: string): string => text.replace(/[\\*?[]/g, "\\$&");

function inSet(set: string, char: string): boolean {
  const negated = /^[!^]/.test(set);
  const members = set.slice(negated ? 1 : 0).match(/.-.|./gs) ?? [];
  return members.some((member) => char >= member.charAt(0) && char <= member.charAt(member.length - 1)) !== negated;
}

/** Whether `text` matches a shell pattern. Undefined if that cannot be told. */
export function matches(pattern: string, text: string): boolean | undefined {
  if (pattern === "*") return true;
  if (!isKnown(pattern + text) || pattern.includes("[:") || pattern.length * text.length > 100_000) return undefined;
  let reach = Array.from({ length: text.length + 1 }, (_, index) => index === 0);
  for (const token of pattern.match(/\\.|\[[^[\]]+\]|./gs) ?? []) {
    const [before, first] = [reach, reach.indexOf(true)];
    const takes = (char: string): boolean =>
      token === "?" || (token.length > 2 ? inSet(token.slice(1, -1), char) : token.at(-1) === char);
    reach = before.map((_, index) =>
      token === "*" ? first >= 0 && index >= first : !!before[index - 1] && takes(text.charAt(index - 1)),
    );
  }
  return reach.at(-1);
}

/** `${text#pattern}` and its three relatives. */
export function trimmed(text: string, operator: string, pattern: string): string {
  if (!isKnown(text + pattern) || text.length > 300) return UNKNOWN;
  const lengths = Array.from({ length: text.length + 1 }, (_, length) => length);
  for (const length of operator.length === 2 ? lengths.reverse() : lengths) {
    const cut = operator.startsWith("#") ? length : text.length - length;
    const [head, tail] = [text.slice(0, cut), text.slice(cut)];
    if (matches(pattern, operator.startsWith("#") ? head : tail)) return operator.startsWith("#") ? tail : head;
  }
  return text;
}

/** The words of `{a,b}` or `{1..3}`. */
export function braces(text: string): string[] {
  const [, from, to] = /^\{(\d+)\.\.(\d+)\}$/.exec(text) ?? [];
  if (from && to) return range(Number(from), Number(to));
  return /^\{[^{}$`'"\\]*\}$/.test(text) && text.includes(",") ? text.slice(1, -1).split(",") : [UNKNOWN];
}

export const range = (from: number, to: number): string[] =>
  to >= from && to - from < LONGEST_RANGE
    ? Array.from({ length: to - from + 1 }, (_, index) => String(from + index))
    : [UNKNOWN];

/** The first few files that a pattern names, which is enough to tell one round of a loop from several. */
export function filesLike(pattern: string, cwd: string, shared: Examination): string[] {
  if (!isKnown(pattern + cwd) || pattern.includes("**")) return [UNKNOWN];
  const options = { cwd, onlyFiles: false, expandDirectories: false, onlyDirectories: pattern.endsWith("/") };
  const found = shared.once(`glob ${join(cwd, pattern)}`, () => ifPossible(() => globSync(pattern, options).sort()));
  return found?.length ? found.slice(0, MOST_FILES).map((path) => path.replace(/\/$/, "")) : [UNKNOWN];
}
