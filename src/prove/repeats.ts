// How often a check is run for one proof. Pure.

/** The chance that a check which is still flaky passes for mended. */
const RISK = 0.01;
/** A check that has just turned out flaky is run until it has failed this often, to see its rate, or up to the bound. */
const FAILURES_SAMPLED = 3;
const RUNS_SAMPLED = 20;

/** How many green runs in a row a check that fails at `rate` would survive less than one time in a hundred. */
export const runsAgainst = (rate: number): number =>
  rate > 0 && rate < 1 ? Math.floor(Math.log(RISK) / Math.log(1 - rate)) + 1 : 1;

export interface Repeats {
  /** The green runs in a row that make a proof. */
  green: number;
  /** That number is what a flaky check needs, so no proof can do with fewer. */
  flaky?: boolean;
  /** A first red run is repeated, which shows what in its output is noise, and whether it fails every time. */
  twiceIfRed?: boolean;
  /** If the runs disagree, go on to see how often it fails. */
  samples?: boolean;
}

/** Whether another run must follow those that have exited with `codes`. */
export function runsAgain(codes: number[], { green, twiceIfRed, samples }: Repeats): boolean {
  const failures = codes.filter((code) => code !== 0).length;
  if (failures === 0) return codes.length < green;
  if (failures === codes.length) return !!twiceIfRed && failures < 2;
  return !!samples && failures < FAILURES_SAMPLED && codes.length < RUNS_SAMPLED;
}
