import type { Figures } from "../events.ts";
import type { History } from "../state.ts";

/** Notes a failure of a criterion. Says whether it is news: one not seen before, or one whose figures have come down. */
export function noteFailure({ fingerprints, lowest }: History, fingerprint: string, figures: Figures = {}): boolean {
  let isNews = !fingerprints.has(fingerprint);
  fingerprints.add(fingerprint);
  for (const [place, { value, margin }] of Object.entries(figures)) {
    const key = `${fingerprint} ${place}`;
    const best = lowest.get(key);
    const hasFallen = best !== undefined && value < best - margin;
    // Small falls add up, since the mark moves only once they exceed the margin.
    if (best === undefined || hasFallen) lowest.set(key, value);
    isNews ||= hasFallen;
  }
  return isNews;
}
