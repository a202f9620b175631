// The events of running checks.
import type { TestCounts } from "../test-report.ts";
import type { Measurement } from "./measure.ts";

/** A place where a checking command can fail while the check exits 0. */
export interface Mask {
  /** Relative to where the check runs. Absent for the command line itself. */
  file?: string;
  line?: number;
  message: string;
  repair: string;
}

/** The times, sizes and counts in a failure, by a name for their place in it. A fall by more than `margin` is progress. */
export type Figures = Record<string, { value: number; margin: number }>;

/** What came of running one check. */
export interface ProofResult {
  command: string;
  green: boolean;
  /** What `proofloop prove` exits with. */
  exit: number;
  /** The exit code of each run. */
  runs: number[];
  durationMs: number;
  /** Why it is red, where the exit code alone would mislead. */
  problem?:
    | "flaky"
    | "timeout"
    | "missing"
    | "holdout"
    | "reported-failures"
    | "no-tests"
    | "no-summary"
    | "cached"
    | "masked"
    | "weakened";
  /** What its test runners counted, in the run that decided it. */
  tests?: TestCounts;
  /** Its figures, if it is a measure. */
  measured?: Measurement;
  /** The failures that are no test's, such as a file that does not load. */
  broken?: number;
  /** Under `mustPass`: the first of the tests that still fail as they did at the baseline. */
  oldFailures?: string[];
  masks?: Mask[];
  /** The user chose to run the check whatever its masks. */
  allowMasked?: true;
  /** What the search for masks could not follow. */
  unseen?: string[];
  /** The failing part of the output. */
  excerpt?: string;
  /** What the sandbox kept a red one from doing, and the key that allows it. */
  blocked?: string;
  /** The commands that it left running, and that were ended with it. */
  leftRunning?: string[];
  /** Names the failure, without noise. */
  fingerprint?: string;
  figures?: Figures;
  /** The output, relative to the loop's home. */
  log?: string;
}

/** A proof has a `criterion`, or a `gate` (its command), or neither if it was made by hand. */
export interface Proof extends ProofResult {
  criterion?: string;
  gate?: string;
  tree?: string;
  definition?: string;
  /** In a check's first proof: what is not guarded because its tests cannot be read, and the remedy. */
  unguarded?: string;
  note?: string;
  /** For a red one: names the list of its tests, which is in the vault. */
  record?: string;
}

export interface ProofPayloads {
  proof: Proof;
  /** Paths that checks were seen to write. */
  byproducts: {
    created: string[];
    rewritten: string[];
    /** Those of `created` that had no content. */
    empty?: string[];
    /** Empty ones that a maker has filled, and that are work from now on. */
    filled?: string[];
  };
}
