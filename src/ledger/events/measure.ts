// The events of criteria that are numbers.

import type { Aim } from "../../contract/measure.ts";

/** The part of a proof that a measure made. */
export interface Measurement {
  aim: Aim;
  /** The figure of each run. Empty if the measure gave none. */
  values: number[];
  unit?: string;
  /** Those of the baseline, which was measured by turns with it. */
  baseline?: number[];
  /** The files that define the measure. */
  scripts?: string[];
}

/** An attempt, measured by turns with the best commit so far. */
export interface Comparison {
  iteration: number;
  criterion: string;
  tree: string;
  /** `same`: any difference is within the noise. `none`: the attempt gave no figure. */
  result: "gain" | "same" | "worse" | "none";
  values: number[];
  best: number[];
  /** Why there is no figure, with the end of the output. */
  failure?: string;
  durationMs: number;
  log: string;
}

export interface MeasurePayloads {
  compared: Comparison;
}
