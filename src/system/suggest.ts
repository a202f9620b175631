import { closest } from "fastest-levenshtein";
import { Refusal } from "./errors.ts";

/** The candidate that `typed` most resembles. */
function nearest(typed: string, candidates: readonly string[]): string | undefined {
  if (candidates.length === 0) return undefined;
  const word = typed.toLowerCase().slice(0, 100);
  const lower = candidates.map((candidate) => candidate.toLowerCase());
  const longer = word.length > 2 ? lower.find((candidate) => candidate.startsWith(word)) : undefined;
  return candidates[lower.indexOf(longer ?? closest(word, lower))];
}

export function didYouMean(typed: string, candidates: readonly string[]): string {
  const match = nearest(typed, candidates);
  return match ? `Did you mean "${match}"?` : "";
}

/** The word that was typed, in any letter case. `what` names its kind in the refusal. */
export function oneOf<Word extends string>(typed: string, words: readonly Word[], what: string): Word {
  const word = words.find((candidate) => candidate === typed.trim().toLowerCase());
  if (word) return word;
  throw new Refusal(`Unknown ${what} "${typed}". ${didYouMean(typed, words)}`, `Choose from: ${words.join(", ")}.`);
}
