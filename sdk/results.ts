/** A regular expression, or the text of one. */
export type Pattern = string | Pick<RegExp, "source" | "flags">;

export type TestOutcome = "passed" | "failed" | "skipped";

/** For a runner that prints a line for each test. The first group is the test's name, so leave times out of it. */
export type ResultPatterns = Partial<Record<TestOutcome, Pattern>>;

/** For harder formats. It is called once for each stream of output, and returns the rules for that stream's lines. */
export type ResultsReader = (tally: Tally) => LineRule[];

/** A pattern that starts with `^`, and what to do with its groups. The first rule that matches a line gets it. */
export type LineRule = [pattern: RegExp, act: (...groups: string[]) => unknown];

export interface Counts extends Record<TestOutcome, number> {
  /** Failures that are no test's: a file that did not load, a hook, a plan that was not kept. */
  broken: number;
}

export interface TestCase {
  name: string;
  outcome: TestOutcome;
  /** Set it once the test turns out to be a suite. */
  void?: boolean;
}

/** What a runner said at the end of one run. */
export interface Summary extends Counts {
  runner: string;
  cases: TestCase[];
  /** The lines before it do not bear it out, so a test may have printed it. It then counts only if there is no other. */
  doubtful?: boolean;
  /** The name of a runner whose summaries in the same output count the same tests again. */
  replaces?: string;
}

/** A reader's notes on one stream. Nothing counts until `close` is called. */
export interface Tally {
  /** The number of the current line. */
  readonly row: number;
  /** The line before it, if there is one. */
  readonly previous: string | undefined;
  /** How many tests were named since the last summary. */
  readonly seen: Record<TestOutcome, number>;
  readonly isOpen: boolean;
  /** Set it to be called when the output ends. */
  onEnd?: () => void;
  /** A run starts here. Any other summary before its own was printed by one of its tests. */
  open(): void;
  /** A run starts here, unless one is under way. */
  join(): void;
  /** What was read since the last summary turned out to be another runner's. */
  forget(): void;
  name(name: string, outcome: TestOutcome): TestCase;
  /** A run ends here, as in `tally.close(tally.seen)`. The summary may still be amended from the lines that follow. */
  close(counts: Partial<Counts>, doubtful?: boolean): Summary;
}
