import { closeSync, openSync, readSync } from "node:fs";

const NEWLINE = 10;

/** Cuts a stream of bytes into lines, in bounded memory: of a line longer than `limit` bytes only the end is kept. */
export class LineSplitter {
  private pending: Buffer[] = [];
  private size = 0;
  private readonly limit: number;
  private readonly emit: (line: string) => void;

  constructor(limit: number, emit: (line: string) => void) {
    this.limit = limit;
    this.emit = emit;
  }

  push(chunk: Buffer): void {
    const first = chunk.indexOf(NEWLINE);
    if (first < 0) {
      this.hold(chunk);
      return;
    }
    this.hold(chunk.subarray(0, first));
    this.flush();
    const last = chunk.lastIndexOf(NEWLINE);
    if (last > first) for (const line of chunk.toString("utf8", first + 1, last).split("\n")) this.emit(line);
    this.hold(chunk.subarray(last + 1));
  }

  /** Emits a last line that has no line end. */
  end(): void {
    if (this.size > 0) this.flush();
  }

  private hold(bytes: Buffer): void {
    // The caller may use its buffer again.
    const copy = Buffer.from(bytes.subarray(-this.limit));
    this.pending.push(copy);
    this.size += copy.length;
    while (this.size - (this.pending[0]?.length ?? 0) >= this.limit) this.size -= this.pending.shift()?.length ?? 0;
  }

  private flush(): void {
    const line = Buffer.concat(this.pending).subarray(-this.limit).toString();
    this.pending = [];
    this.size = 0;
    this.emit(line);
  }
}

/** The whole lines of `file` from byte `start` on. What follows the last line end is left out. */
export function* linesOf(file: string, start = 0): Generator<string> {
  const descriptor = openSync(file, "r");
  try {
    const lines: string[] = [];
    const splitter = new LineSplitter(Number.MAX_SAFE_INTEGER, (line) => lines.push(line));
    for (let position = start; ; ) {
      const chunk = Buffer.allocUnsafe(1 << 16);
      const read = readSync(descriptor, chunk, 0, chunk.length, position);
      if (read === 0) return;
      position += read;
      splitter.push(chunk.subarray(0, read));
      yield* lines.splice(0);
    }
  } finally {
    closeSync(descriptor);
  }
}
