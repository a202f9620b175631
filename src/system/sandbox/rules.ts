// What a sandbox allows, whichever mechanism enforces it. Pure.

import { isBelow } from "../paths.ts";

/** From the least to the most. */
const ACCESSES = ["none", "read", "write"] as const;
export type Access = (typeof ACCESSES)[number];

/** Holds for a file, or for a folder and all in it that has no rule of its own. The path has no links in it. */
export interface Rule {
  path: string;
  access: Access;
}

export const exceeds = (a: Access, b: Access): boolean => ACCESSES.indexOf(a) > ACCESSES.indexOf(b);

export const isWithin = (folder: string, path: string): boolean => folder === path || isBelow(folder, path);

/** The rule for the nearest folder decides. Of two rules for one path, the later does. */
export function accessAt(rules: Rule[], path: string): Access {
  const holding = rules.filter((rule) => isWithin(rule.path, path));
  return holding.sort((a, b) => a.path.length - b.path.length).at(-1)?.access ?? "write";
}

/** The rules that change anything, each after those for the folders above it. */
export function simplified(rules: Rule[]): Rule[] {
  const last = [...new Map(rules.map((rule) => [rule.path, rule])).values()];
  const kept: Rule[] = [];
  for (const rule of last.sort((a, b) => a.path.length - b.path.length))
    if (rule.access !== accessAt(kept, rule.path)) kept.push(rule);
  return kept;
}

export const rulesFor = (access: Access, paths: (string | undefined | false)[]): Rule[] =>
  paths.flatMap((path) => (path ? { path, access } : []));
