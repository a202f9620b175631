import type { TestOutcome } from "../../ledger/test-report.ts";

export interface Counts {
  passed: number;
  failed: number;
  skipped: number;
  /** Failures that are no test's: a file that did not load, a hook, a plan that was not kept. */
  broken: number;
}

export interface Case {
  name: string;
  outcome: TestOutcome;
  /** Set once it turns out to be a suite. */
  void?: boolean;
}

/** What a runner said at the end of one run. */
export interface Summary extends Counts {
  runner: string;
  cases: Case[];
  /** The lines before it do not bear it out, so a test may have printed it. */
  doubtful?: boolean;
}

/** The lines of one stream that share a prefix, and so come from one writer. */
export interface Lane {
  /** The current line's number in this lane. */
  row: number;
  /** The current line's number in the whole output. */
  at: number;
  /** Adds a summary that ends here. Those added since line `from` were printed by its tests. */
  add(summary: Summary, from: number): void;
  /** Whether one more name may be kept. */
  hasRoom(): boolean;
}

/** A pattern anchored at the start of a line, and what to do with its groups. A runner's first match wins. */
export type Rule = [RegExp, (...groups: string[]) => unknown];

export interface Runner {
  name: string;
  read(tally: Tally): Rule[];
}

const NAME_LIMIT = 300;
const NESTING_LIMIT = 16;

/** One runner's notes on one lane. */
export class Tally {
  readonly cases: { at: number; test: Case }[] = [];
  /** The tests named since the last summary that was beyond doubt. */
  seen: Record<TestOutcome, number> = { passed: 0, failed: 0, skipped: 0 };
  /** Called when the output ends. */
  onEnd?: () => void;
  private starts: number[] = [];
  private readonly runner: string;
  private readonly lane: Lane;

  constructor(runner: string, lane: Lane) {
    this.runner = runner;
    this.lane = lane;
  }

  get row(): number {
    return this.lane.row;
  }

  get isOpen(): boolean {
    return this.starts.length > 0;
  }

  /** A run starts here, possibly inside another. */
  open(): void {
    this.starts = [...this.starts.slice(-NESTING_LIMIT), this.lane.at];
  }

  /** A run starts here, unless one is under way. */
  join(): void {
    if (!this.isOpen) this.open();
  }

  /** What was read since the last summary turned out to be another runner's. */
  forget(): void {
    this.starts = [];
    this.seen = { passed: 0, failed: 0, skipped: 0 };
  }

  name(name: string, outcome: TestOutcome): Case {
    const test = { name: name.trim().slice(0, NAME_LIMIT), outcome };
    this.seen[outcome]++;
    if (this.lane.hasRoom()) this.cases.push({ at: this.lane.at, test });
    return test;
  }

  /** A run ends here. The result may still be amended from the lines that follow. */
  close(counts: Partial<Counts>, doubtful = false): Summary {
    const summary = {
      runner: this.runner,
      passed: 0,
      failed: 0,
      skipped: 0,
      broken: 0,
      cases: [],
      doubtful,
      ...counts,
    };
    this.lane.add(summary, (doubtful ? undefined : this.starts.pop()) ?? this.lane.at);
    if (!doubtful) this.seen = { passed: 0, failed: 0, skipped: 0 };
    return summary;
  }
}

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
