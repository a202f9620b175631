import { closest } from "fastest-levenshtein";

/** The candidate that `typed` most resembles. */
export function nearest(typed: string, candidates: readonly string[]): string | undefined {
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
