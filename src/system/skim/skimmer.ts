// Reads a process's output line by line. Of a flood, it passes over the middle lines that its reader has no use for.

import { LineSplitter } from "../lines.ts";
import { paceGarbage } from "../runtime.ts";
import type { Sieve } from "./sieve.ts";

export interface SkimReader<Stream> {
  line(text: string, stream: Stream): void;
  /** Matches every line that the reader still has a use for. The list may only get shorter. */
  cues(): RegExp[];
  /** Matches what may stand before a cue's `^`. */
  prefix?: RegExp;
  /** Whether it wants the next line, whatever that says. */
  isEager(stream: Stream): boolean;
  passedOver(bytes: number): void;
}

const NEWLINE = 10;
const LINE_LIMIT = 16_384;
/** This much of the start and of the end is always read in full. */
const WHOLE_BYTES = 500_000;
/** So are this many lines before and after a cue, so that a reader can tell which lines are neighbours. */
const MARGIN = 4;
/** Roughly, in bytes. */
const GARBAGE_OF_A_LINE = 2000;

/** The offset after the line that holds `at` and `count` more. */
function after(chunk: Buffer, at: number, count: number): number {
  let end = at;
  for (let line = 0; line <= count; line++) end = chunk.indexOf(NEWLINE, end) + 1 || chunk.length;
  return end;
}

/** The offset of the line that lies `count` lines before the one that holds `at`. */
function before(chunk: Buffer, at: number, count: number): number {
  let start = at + 1;
  for (let line = 0; line <= count; line++) start = start < 2 ? 0 : chunk.lastIndexOf(NEWLINE, start - 2) + 1;
  return start;
}

/** A stretch of the output, with the stream that wrote each part of it. */
interface Batch<Stream> {
  bytes: Buffer;
  parts: { stream: Stream; start: number; end: number }[];
}

export class Skimmer<Stream> {
  private readonly reader: SkimReader<Stream>;
  private readonly splitters = new Map<Stream, LineSplitter>();
  private seen = 0;
  /** The latest output, which may turn out to be the end. The two take turns, so that a flood leaves little garbage. */
  private batches: [older: Batch<Stream>, newer: Batch<Stream>] | undefined;
  private sieveFor: ((cues: RegExp[]) => Sieve) | undefined;
  private sieve: { cues: number; sieve: Sieve } | undefined;

  constructor(reader: SkimReader<Stream>) {
    this.reader = reader;
  }

  push(chunk: Buffer, stream: Stream): void {
    this.seen += chunk.length;
    if (this.seen <= WHOLE_BYTES) this.read(chunk, stream);
    else for (let at = 0; at < chunk.length; ) at += this.keep(chunk.subarray(at), stream);
  }

  end(): void {
    for (const { bytes, parts } of this.batches ?? [])
      for (const { stream, start, end } of parts) this.read(bytes.subarray(start, end), stream);
    for (const splitter of this.splitters.values()) splitter.end();
  }

  /** Returns how much of `chunk` there was room for. */
  private keep(chunk: Buffer, stream: Stream): number {
    this.batches ??= this.begin();
    const [older, newer] = this.batches;
    const last = newer.parts.at(-1);
    const start = last?.end ?? 0;
    const end = start + chunk.copy(newer.bytes, start);
    if (last?.stream === stream) last.end = end;
    else newer.parts.push({ stream, start, end });
    if (end === WHOLE_BYTES) {
      for (const part of older.parts.splice(0)) this.skim(older.bytes.subarray(part.start, part.end), part.stream);
      this.batches = [newer, older];
    }
    return end - start;
  }

  /** Until the sieve has loaded, every line is read. */
  private begin(): [Batch<Stream>, Batch<Stream>] {
    void import("./sieve.ts").then(({ Sieve }) => {
      this.sieveFor = (cues) => new Sieve(cues, this.reader.prefix);
    });
    const batch = (): Batch<Stream> => ({ bytes: Buffer.alloc(WHOLE_BYTES), parts: [] });
    return [batch(), batch()];
  }

  private read(bytes: Buffer, stream: Stream): void {
    const splitter =
      this.splitters.get(stream) ??
      new LineSplitter(LINE_LIMIT, (line) => {
        this.reader.line(line, stream);
        paceGarbage(GARBAGE_OF_A_LINE, Math.min(line.length, 2000) + 30);
      });
    this.splitters.set(stream, splitter);
    splitter.push(bytes);
  }

  private cuesIn(part: Buffer): number[] | undefined {
    if (!this.sieveFor || !part.includes(NEWLINE)) return undefined;
    const cues = this.reader.cues();
    if (this.sieve?.cues !== cues.length) this.sieve = { cues: cues.length, sieve: this.sieveFor(cues) };
    return this.sieve.sieve.find(part);
  }

  /** A line may lie across two parts, so each edge of a part counts as a cue. */
  private skim(part: Buffer, stream: Stream): void {
    const cues = this.cuesIn(part);
    let [read, previous] = [0, 0];
    const readUpTo = (end: number): void => {
      this.read(part.subarray(read, end), stream);
      read = end;
    };
    for (const cue of cues ? [...cues, part.length] : []) {
      const gapStart = after(part, previous, MARGIN);
      const gapEnd = cue > gapStart ? before(part, cue, MARGIN) : 0;
      previous = cue;
      if (gapEnd <= gapStart) continue;
      readUpTo(gapStart);
      while (read < gapEnd && this.reader.isEager(stream)) readUpTo(after(part, read, 0));
      if (read < gapEnd) this.reader.passedOver(gapEnd - read);
      read = gapEnd;
    }
    readUpTo(part.length);
  }
}
