import type { Pattern } from "proofloop/sdk";
import { allRunners } from "../../host/runners.ts";
import { once } from "../../system/once.ts";
import { anyOf, matches, regexesOf, regexOf } from "../../system/patterns.ts";

/** What many runners print where a failure starts, and where they go on to something else. */
const USUAL_START = /^\s*\d+\) |^(?:error: |\w*Error: )/;
const USUAL_END = /^\s*(?:ok\b|[✔✓√] |PASS\b)|^[.*]+$|^npm (?:error|ERR!)/;

const marks = once(() => {
  const all = allRunners().flatMap(({ messages }) => messages ?? []);
  const cues = all.flatMap(({ start, printed, wrapped }) => [start, printed?.start, printed?.end, wrapped]);
  return {
    cues: regexesOf([USUAL_START, ...cues]),
    starts: anyOf([USUAL_START, ...all.map(({ start }) => start)]),
    ends: anyOf([USUAL_END, ...all.map(({ end }) => end)]),
    printed: all.flatMap(({ printed }) => printed ?? []),
    wrappers: all.flatMap(({ wrapped }) => (wrapped ? regexOf(wrapped) : [])),
  };
});

/** Quoted source moves with every edit nearby, and a runtime's own frames depend on timing. */
const ASIDE = /^(?:>? ?\d+ ?\||\||-*\^[\^~]*$|.{0,200}\bnode:[\w/]+:\d|at .*node_modules)/;
const CONTEXT = 200;
const LINE_LIMIT = 4000;
/** A flood may repeat one message for ever. */
const READ_LIMIT = 100_000;

/** Keeps what a runner says of its failing tests, and leaves out what the other tests print. */
export class MessageReader {
  readonly lines = new Set<string>();
  /** Streams interleave by chance, so each has its own count of lines still to keep. */
  private readonly context: Record<string, number> = {};
  /** What ends the output of a test itself, while that is being read. */
  private printedUntil: Pattern | undefined;

  private read = 0;

  private get isFull(): boolean {
    return this.lines.size >= LINE_LIMIT || this.read >= READ_LIMIT;
  }

  cues(): RegExp[] {
    return this.isFull ? [] : marks().cues;
  }

  isEager(stream: string): boolean {
    return !this.isFull && !this.printedUntil && (this.context[stream] ?? 0) > 0;
  }

  line(line: string, stream: string): void {
    if (this.isFull) return;
    const { starts, ends, printed, wrappers } = marks();
    const wrapper = wrappers.find((pattern) => pattern.test(line));
    const text = wrapper ? (wrapper.exec(line)?.[1] ?? "") : line;
    if (matches(this.printedUntil, text)) this.printedUntil = undefined;
    this.printedUntil ??= printed.find(({ start }) => matches(start, text))?.end;
    if (this.printedUntil) return;
    let left = this.context[stream] ?? 0;
    if (starts(text)) left = CONTEXT;
    else if (left === 0) return;
    else left = ends(text) ? 0 : left - 1;
    this.context[stream] = left;
    this.read++;
    if (left > 0 && !ASIDE.test(text.trimStart())) this.lines.add(text);
  }
}
