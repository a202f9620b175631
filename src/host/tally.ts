import type * as sdk from "proofloop/sdk";
import type { Counts, Summary, TestCase, TestOutcome } from "proofloop/sdk";

/** The lines of one stream that share a prefix, and so come from one writer. */
export interface Lane {
  /** The current line's number in this lane. */
  row: number;
  previous?: string;
  /** The current line's number in the whole output. */
  at: number;
  /** Adds a summary that ends here. Those added since line `from` were printed by its tests. */
  add(summary: Summary, from: number): void;
  /** Whether one more name may be kept. */
  hasRoom(): boolean;
}

const NAME_LIMIT = 300;
const NESTING_LIMIT = 16;

/** One runner's notes on one lane. */
export class Tally implements sdk.Tally {
  readonly cases: { at: number; test: TestCase }[] = [];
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

  get previous(): string | undefined {
    return this.lane.previous;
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

  name(name: string, outcome: TestOutcome): TestCase {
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
