import { parse as parseToml, TomlError } from "smol-toml";
import { EMPTY, type Tree } from "./tree.ts";

function firstFrom(sorted: number[], least: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] ?? 0) < least) low = middle + 1;
    else high = middle;
  }
  return sorted[low] ?? least;
}

function parsed(text: string): unknown {
  try {
    return parseToml(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new Error(
      `Not TOML: ${error.message.split("\n")[0]?.replace("Invalid TOML document: ", "")} at line ${error.line}.`,
    );
  }
}

/** The parser keeps no positions, so a key's line is its first use at or after its table's. */
export function toml(text: string): Tree {
  const uses = new Map<string, number[]>();
  for (const [index, line] of text.split("\n").entries()) {
    const keys = line.trimStart().startsWith("[") ? line : line.slice(0, Math.max(0, line.indexOf("=")));
    for (const [key] of keys.matchAll(/[\w:-]+/g))
      uses
        .set(key, uses.get(key) ?? [])
        .get(key)
        ?.push(index + 1);
  }
  const wrap = (value: unknown, line: number): Tree => {
    if (Array.isArray(value)) return { ...EMPTY, line, items: () => value.map((item) => wrap(item, line)) };
    if (typeof value !== "object" || value === null) return { ...EMPTY, line, text: String(value) };
    const entries: Tree["entries"] = () =>
      Object.entries(value).map(([key, inner]) => {
        const found = firstFrom(uses.get(key) ?? [], line);
        return [key, wrap(inner, found), found];
      });
    return { ...EMPTY, line, entries };
  };
  return wrap(parsed(text), 1);
}
