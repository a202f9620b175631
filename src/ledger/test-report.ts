export type TestOutcome = "passed" | "failed" | "skipped";

/** What a check's test runners said about one run. */
export interface TestCounts {
  /** The runners whose summary was found. */
  runners: string[];
  passed: number;
  failed: number;
  skipped: number;
}

export interface TestReport extends TestCounts {
  /**
   * The tests that the output names, which for a terse runner may be only the failing ones. A name is stable between
   * runs and may occur more than once. A file that failed to load, or that held no test, is not a test.
   */
  cases: { name: string; outcome: TestOutcome }[];
}
