import type { Pattern } from "proofloop/sdk";

const compiled = new Map<Pattern, RegExp>();

/** A plugin's pattern, compiled once. It keeps no position between uses. */
export function regexOf(pattern: Pattern): RegExp {
  if (pattern instanceof RegExp && !pattern.global && !pattern.sticky) return pattern;
  const regex =
    compiled.get(pattern) ??
    (typeof pattern === "string"
      ? new RegExp(pattern)
      : new RegExp(pattern.source, pattern.flags.replace(/[gy]/g, "")));
  compiled.set(pattern, regex);
  return regex;
}

export const regexesOf = (patterns: (Pattern | undefined)[]): RegExp[] =>
  patterns.flatMap((pattern) => (pattern === undefined ? [] : regexOf(pattern)));

/** An absent pattern matches nothing. */
export const matches = (pattern: Pattern | undefined, text: string): boolean =>
  pattern !== undefined && regexOf(pattern).test(text);

/** Tries many patterns at the cost of few. */
export function anyOf(patterns: (Pattern | undefined)[]): (text: string) => boolean {
  const all = regexesOf(patterns);
  // A reference to a group would mean another group once the patterns are joined.
  const groups = Map.groupBy(all, (regex) => (/\\[1-9k]|\(\?<\w/.test(regex.source) ? regex : regex.flags));
  const joined = [...groups.values()].map(
    (group) => new RegExp(group.map(({ source }) => source).join("|"), group[0]?.flags),
  );
  return (text) => joined.some((regex) => regex.test(text));
}
