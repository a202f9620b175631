import type { Counts } from "proofloop/sdk";

const sumOf = (text: string, pattern: RegExp): number =>
  [...text.matchAll(pattern)].reduce((sum, match) => sum + Number(match[1]), 0);

/** Adds up the figures that stand before any of `words`, as in "2 passed". */
export const before = (text: string, words: string): number =>
  sumOf(text, new RegExp(`\\b(\\d+) (?:${words})\\b`, "g"));

/** Adds up the figures that stand after any of `words`, as in "Passed: 2" or "failures=1". */
export const after = (text: string, words: string): number =>
  sumOf(text, new RegExp(`(?:^|[,(.] ?)(?:${words})[:=] *(\\d+)`, "g"));

/** The counts of a runner that gives a total. One test may fail several times over. */
export function outOf(total: number, failures: number, skips: number, broken = 0): Counts {
  const skipped = Math.max(0, Math.min(skips, total));
  const failed = Math.max(0, Math.min(failures, total - skipped));
  return {
    passed: Math.max(0, total - skipped - failed),
    failed,
    skipped,
    broken: broken || Number(failures > failed),
  };
}
