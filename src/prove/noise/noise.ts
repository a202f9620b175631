// Tells whether two failures of a check are the same one. What varies between its runs is learned from the runs themselves.

import type { ProofResult } from "../../ledger/events.ts";
import { digest } from "../../system/hash.ts";
import type { Redact } from "../../system/secrets.ts";
import type { LineFigures } from "./figures.ts";
import { figuresIn } from "./figures.ts";
import type { Rule } from "./rules.ts";
import { differences, masked } from "./rules.ts";

/** A failure as one run showed it. */
export interface FailureText {
  /** The failed tests, where a runner names them. */
  names: string[];
  lines: string[];
}

/** What two runs in a row cannot show, since it changes too slowly or only with an edit. */
const SLOW_NOISE: [RegExp, string][] = [
  [/\d{4}-\d\d-\d\d[T ][\d:_.]+Z?|\b\d{1,2}:\d\d:\d\d(?:[.,]\d+)?|\b1\d{9}(?:\d{3}){0,3}\b/g, "<time>"],
  // An edit elsewhere moves line numbers, and a new test renumbers the others.
  [/(\.[a-z]{1,6}):\d+(?::\d+)?|, line \d+|:line \d+|^(\s*not ok) \d+|^\s*\d+\) /g, "$1$2"],
];
/** What a runner itself adds to a failure: how long the test took, and the thread that it ran in. */
const FROM_RUNNER =
  /(?<=thread '[^']{0,200}') \(\d+\)|duration_ms\W+[\d.]+|[([](?:< )?[\d.]+ ?[µum]?s[)\]]|(?:\bin|elapsed:|\s) [\d.]+ ?(?:m?s|secs?|seconds)(?= <<<| =|$)/g;
const FAILURES_KEPT = 10;
const RULES_KEPT = 1000;
const FIGURES_KEPT = 20;

const steady = (line: string): string =>
  SLOW_NOISE.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), line.slice(0, 1000))
    .trim()
    .replace(/\s+/g, " ");

/** Names a text that Proofloop or a hook wrote. The order of lines does not count. */
export const fingerprintOf = (text: string): string =>
  digest([...new Set(text.split("\n").map((line) => figuresIn(steady(line)).shape))].filter(Boolean).sort());

/** What has been learned of one check, as it is stored. */
export interface Learned {
  rules: Rule[];
  /** Lines that come and go. */
  strays: string[];
  /** How far each figure moved between two runs. */
  spreads: Record<string, number>;
  /** The kinds of failure that have been seen twice on one tree. */
  repeated: string[];
  seen: (FailureText & { fingerprint: string })[];
}

export class Noise {
  readonly learned: Learned;
  private readonly redact: Redact;

  constructor(learned?: Learned, redact: Redact = (text) => text) {
    this.learned = learned ?? { rules: [], strays: [], spreads: {}, repeated: [], seen: [] };
    this.redact = redact;
  }

  /** Whether only a second run can tell `failure` from an earlier one that has the same form. */
  isInDoubt(failure: FailureText): boolean {
    const kind = this.kindOf(failure);
    const earlier = this.learned.seen.filter((other) => this.kindOf(other) === kind);
    return (
      earlier.length > 0 &&
      !this.learned.repeated.includes(kind) &&
      !earlier.some((other) => this.nameOf(other) === this.nameOf(failure))
    );
  }

  /** Takes two failures of the same tree. */
  learn(first: FailureText, second: FailureText): void {
    const { learned } = this;
    const [a = [], b = []] = [first, second].map((failure) => this.read(failure).map(({ shape }) => shape));
    const { rules, strays } = differences(a, b);
    learned.rules = [
      ...new Map([...learned.rules, ...rules].map((rule) => [JSON.stringify(rule), rule])).values(),
    ].slice(-RULES_KEPT);
    learned.strays = [...new Set([...learned.strays, ...strays])].slice(-RULES_KEPT);
    learned.repeated = [...new Set([...learned.repeated, this.kindOf(first), this.kindOf(second)])];
    const others = this.figuresOf(second);
    for (const [key, { value }] of this.figuresOf(first))
      learned.spreads[key] = Math.max(learned.spreads[key] ?? 0, Math.abs(value - (others.get(key)?.value ?? value)));
  }

  /** A failure that has been seen keeps the fingerprint that it got then. */
  identify(failure: FailureText): Pick<ProofResult, "fingerprint" | "figures"> {
    const { learned } = this;
    const name = this.nameOf(failure);
    const known = learned.seen.find((other) => this.nameOf(other) === name);
    if (!known)
      learned.seen = [
        ...learned.seen,
        { names: failure.names, lines: failure.lines.map(this.redact), fingerprint: name },
      ].slice(-FAILURES_KEPT);
    const figures = [...this.figuresOf(failure)].map(([key, { value, step }]) => [
      key,
      { value, margin: Math.max(step, 3 * (learned.spreads[key] ?? 0)) },
    ]);
    return {
      fingerprint: known?.fingerprint ?? name,
      ...(figures.length > 0 && { figures: Object.fromEntries(figures) }),
    };
  }

  private read({ names, lines }: FailureText): LineFigures[] {
    const rules = Map.groupBy(this.learned.rules, ({ context }) => context);
    return lines.flatMap((line) => {
      const { shape, figures } = figuresIn(
        steady(this.redact(names.length > 0 ? line.replace(FROM_RUNNER, "") : line)),
      );
      return shape ? { shape: masked(shape, rules), figures } : [];
    });
  }

  private shapesOf(failure: FailureText): string[] {
    const strays = new Set(this.learned.strays);
    return [...new Set(this.read(failure).map(({ shape }) => shape))].filter((shape) => !strays.has(shape));
  }

  /** The order of lines does not count, since runners work in parallel. */
  private nameOf(failure: FailureText): string {
    return digest([failure.names.toSorted(), this.shapesOf(failure).sort()]);
  }

  /** Failures of one kind have the same tests, and lines of the same lengths in words. */
  private kindOf(failure: FailureText): string {
    return digest([
      failure.names.toSorted(),
      [...new Set(this.shapesOf(failure).map((shape) => shape.split(" ").length))].sort(),
    ]);
  }

  private figuresOf(failure: FailureText): Map<string, LineFigures["figures"][number]> {
    const entries = this.read(failure).flatMap(({ shape, figures }) =>
      figures.map((figure, at) => [digest([shape, at]).slice(0, 8), figure] as const),
    );
    return new Map(entries.slice(0, FIGURES_KEPT));
  }
}
