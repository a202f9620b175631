// Finds what differs between two outputs of the same failure, so that it can be left out of later ones. Pure.

/** A place in a line where noise stands. */
export interface Rule {
  /** The word before it. At the start of a line, `^` and the word after it. */
  context: string;
  /** What the word itself starts with, and the character that ends the noise. Without one, it runs to the word's end. */
  prefix: string;
  end?: string;
  /** Only numbers were seen there. */
  numeric: boolean;
}

const MASK = "\0";
const LINES_COMPARED = 300;

const wordsOf = (line: string): string[] => line.split(/\s+/);
const bare = (word = ""): string => word.replace(/\d+/g, "0");
const isNumeric = (text: string): boolean => !/\p{L}/u.test(text);

/** `words` are masked up to `at`, so noise that follows noise has a stable context too. */
const contextOf = (words: string[], at: number): string =>
  at > 0 ? bare(words[at - 1]) : `^${bare(words[1]).replace(/\w{9,}/g, "")}`;

function applied({ prefix, end, numeric }: Rule, word: string): string | undefined {
  if (!word.startsWith(prefix)) return undefined;
  const stop = end ? word.indexOf(end, prefix.length) : word.length;
  return stop < 0 || (numeric && !isNumeric(word.slice(prefix.length, stop)))
    ? undefined
    : prefix + MASK + word.slice(stop);
}

export function masked(line: string, rules: Map<string, Rule[]>): string {
  if (rules.size === 0) return line;
  const words = wordsOf(line);
  for (const at of words.keys())
    for (const rule of rules.get(contextOf(words, at)) ?? [])
      words[at] = applied(rule, words[at] ?? "") ?? words[at] ?? "";
  return words.join(" ");
}

function sharedStart(a: string[], b: string[]): number {
  const at = a.findIndex((character, index) => character !== b[index]);
  return at < 0 ? a.length : at;
}

function ruleFor(context: string, a: string, b: string): Rule {
  // Two ids may start alike by chance, and the slow digits of a time have not moved yet.
  const prefix = a
    .slice(0, sharedStart(a.split(""), b.split("")))
    .replace(/[\p{L}\p{N}]*$/u, "")
    .replace(/\d[\d:.,T-]*$/, "");
  const [restA, restB] = [a.slice(prefix.length), b.slice(prefix.length)];
  const suffix = restA
    .slice(restA.length - sharedStart(restA.split("").reverse(), restB.split("").reverse()))
    .replace(/^[\p{L}\p{N}]*/u, "");
  const noise = [restA, restB].map((rest) => rest.slice(0, rest.length - suffix.length));
  const end = suffix && !noise.some((text) => text.includes(suffix.charAt(0))) ? suffix.charAt(0) : undefined;
  return { context, prefix, end, numeric: (end ? noise : [restA, restB]).every(isNumeric) };
}

function rulesBetween(a: string[], b: string[]): Rule[] {
  const words = [...a];
  return a.flatMap((word, at) => {
    if (word === b[at]) return [];
    const rule = ruleFor(contextOf(words, at), word, b[at] ?? "");
    words[at] = applied(rule, word) ?? word;
    return rule;
  });
}

/** The rules that make the lines of two runs equal, and the lines that only one of them has. */
export function differences(first: string[], second: string[]): { rules: Rule[]; strays: string[] } {
  const [own, other] = [new Set(first), new Set(second)];
  const [left = [], right = []] = [own.difference(other), other.difference(own)].map((lines) =>
    [...lines].slice(0, LINES_COMPARED).map(wordsOf),
  );
  const [rules, strays]: [Rule[], string[][]] = [[], []];
  for (const words of left) {
    const alike = (candidate: string[]): number =>
      candidate.length === words.length ? words.filter((word, at) => word === candidate[at]).length : -1;
    const scores = right.map(alike);
    const best = Math.max(-1, ...scores);
    const [partner] = best >= Math.min(1, words.length - 1) ? right.splice(scores.indexOf(best), 1) : [];
    if (partner) rules.push(...rulesBetween(words, partner));
    else strays.push(words);
  }
  return { rules, strays: [...strays, ...right].map((words) => words.join(" ")) };
}
