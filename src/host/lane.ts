import type { LineRule, Runner, Summary, TestCase } from "proofloop/sdk";
import { type Lane, Tally } from "./tally.ts";

/** How many names and summaries of one output are kept. */
export const ROOM = 200_000;

/** A line, with its number in its lane and the line before it. */
export type NumberedText = [row: number, text: string, previous?: string];

/** What all lanes of one output share. */
export interface Position {
  at: number;
  /** How many more names and summaries may be kept. */
  room: number;
}

/** Shows the lines of one writer to the runners that have a `results` function. */
export class LaneReader implements Lane {
  row = 0;
  previous?: string;
  /** The prefixed lanes of the same stream: a test's print may look as if it had a prefix. */
  readonly branches: LaneReader[] = [];
  private readonly readers: { name: string; tally: Tally; rules: LineRule[] }[];
  private readonly found: { at: number; summary: Summary }[] = [];
  private readonly position: Position;

  constructor(runners: Runner[], position: Position) {
    this.position = position;
    this.readers = runners.flatMap(({ name, results }) => {
      if (typeof results !== "function") return [];
      const tally = new Tally(name, this);
      return { name, tally, rules: results(tally) };
    });
  }

  /** Ends the lanes of one output. A doubtful summary counts only where there is no other. */
  static summariesOf(lanes: LaneReader[]): Summary[] {
    const sure = lanes.filter((lane) => lane.end());
    const all = lanes.flatMap((lane) => lane.summaries(sure.length === 0));
    // A runner may list its failures on one stream, and print its summary on the other.
    const unnamed = all.filter(({ failed, cases }) => failed > 0 && !cases.some(({ outcome }) => outcome === "failed"));
    for (const [runner, summaries] of Map.groupBy(unnamed, ({ runner }) => runner)) {
      const strays = lanes.flatMap((lane) => (lane.found.length === 0 ? lane.failuresOf(runner) : []));
      for (const summary of summaries) summary.cases = [...summary.cases, ...strays.splice(0, summary.failed)];
    }
    const replaced = new Set(all.map(({ replaces }) => replaces));
    return all.filter(({ runner }) => !replaced.has(runner));
  }

  patterns(): RegExp[] {
    return this.readers.flatMap(({ rules }) => rules.map(([pattern]) => pattern));
  }

  get at(): number {
    return this.position.at;
  }

  hasRoom(): boolean {
    return this.position.room-- > 0;
  }

  add(summary: Summary, from: number): void {
    for (const { found } of [this, ...this.branches]) while ((found.at(-1)?.at ?? -1) > from) found.pop();
    const last = this.found.at(-1)?.summary;
    if (this.hasRoom() || !last) this.found.push({ at: this.at, summary });
    else for (const count of ["passed", "failed", "skipped", "broken"] as const) last[count] += summary[count];
  }

  line(text: string): void {
    for (const { rules } of this.readers) {
      for (const [pattern, act] of rules) {
        const match = pattern.exec(text);
        if (!match) continue;
        act(...match.slice(1).map((group) => group ?? ""));
        break;
      }
    }
  }

  private failuresOf(runner: string): TestCase[] {
    const cases = this.readers.find(({ name }) => name === runner)?.tally.cases ?? [];
    return cases.flatMap(({ test }) => (test.outcome === "failed" && !test.void ? test : []));
  }

  /** Ends the lane, and says whether it holds a summary of some tests that is beyond doubt. */
  private end(): boolean {
    for (const { tally } of this.readers) tally.onEnd?.();
    return this.found.some(({ summary }) => !summary.doubtful && summary.passed + summary.failed + summary.skipped > 0);
  }

  /** A named test belongs to the next summary, if that is of the same runner. */
  private summaries(withDoubtful: boolean): Summary[] {
    const found = this.found.filter(({ summary }) => withDoubtful || !summary.doubtful);
    for (const { name, tally } of this.readers) {
      let next = 0;
      for (const { at, test } of tally.cases) {
        while ((found[next]?.at ?? at) < at) next++;
        const summary = found[next]?.summary;
        if (summary?.runner === name && !test.void) summary.cases.push(test);
      }
    }
    return found.map(({ summary }) => summary);
  }
}
