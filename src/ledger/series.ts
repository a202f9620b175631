// How the figure of a criterion has moved in a campaign.
import type { Comparison, Measurement, Outcome } from "./events.ts";

export interface Trial {
  iteration: number;
  /** What the maker said that it did, or else the files that it changed. */
  tried: string;
  /** Absent if it was not measured. */
  compared?: Comparison;
  outcome?: Outcome;
  /** Set once it has landed. */
  commit?: string;
}

export interface Series {
  /** Names the measure and the way in which it is read. */
  key: string;
  /** The first tree that gave a figure, and its figures then. */
  baseline: { tree: string; values: number[] };
  unit?: string;
  scripts: string[];
  /** No tree has ever given two different figures. */
  steady: boolean;
  /** The latest measurement of what has landed. */
  best: Measurement;
  /** That of the last gain, which other work may since have eaten into. */
  peak?: Measurement;
  trials: Trial[];
}

export const isSteady = (values: number[] = []): boolean => values.every((value) => value === values[0]);

export const gainsOf = (series: Series | undefined): Trial[] => series?.trials.filter(({ commit }) => commit) ?? [];

/** The comparison that found `tree` to be a gain, unless that has landed or another attempt has followed. */
export function pendingGain(series: Series | undefined, tree: string): Comparison | undefined {
  const { compared, commit } = series?.trials.at(-1) ?? {};
  return !commit && compared?.result === "gain" && compared.tree === tree ? compared : undefined;
}
