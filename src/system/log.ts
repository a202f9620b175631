import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { readTextIfPresent } from "./files.ts";
import type { Redact } from "./secrets.ts";

const HEAD = 128_000;
const TAIL = 384_000;
/** A secret that a cut runs through cannot be recognised, so this much more is left out. It holds a private key. */
const AFTER_CUT = 8000;

/** The last `limit` characters of what was added, in bounded memory. */
export class Tail {
  private parts: string[] = [];
  private size = 0;
  private readonly limit: number;

  constructor(limit: number) {
    this.limit = limit;
  }

  add(text: string): void {
    this.parts.push(text);
    this.size += text.length;
    if (this.size < 2 * this.limit) return;
    this.parts = [this.text()];
    this.size = this.limit;
  }

  text(): string {
    return this.parts.join("").slice(-this.limit);
  }
}

/** Takes out of a closed log the secrets that have become known since it was written. */
export function redactLog(file: string, redact: Redact): void {
  const text = readTextIfPresent(file) ?? "";
  const clean = redact(text);
  if (clean !== text) writeFileSync(file, clean);
}

/** A process's output on disk, without secrets: its start as it comes, and its end once it is closed. */
export class BoundedLog {
  private seen = 0;
  private written = 0;
  private unwritten = "";
  private timer: ReturnType<typeof setTimeout> | undefined;
  private tail = new Tail(TAIL);
  private readonly file: string;
  private readonly redact: Redact;

  constructor(file: string, redact: Redact) {
    this.file = file;
    this.redact = redact;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, "", { mode: 0o600 });
  }

  line(text: string): void {
    this.seen += text.length + 1;
    if (this.seen <= HEAD) {
      this.unwritten += `${text}\n`;
      this.written = this.seen;
      this.timer ??= setTimeout(() => this.flush(), 200);
    } else this.tail.add(`${text}\n`);
  }

  /** Counts output that nobody has read. */
  passOver(size: number): void {
    this.seen = Math.max(this.seen + size, HEAD + 1);
    this.tail = new Tail(TAIL);
  }

  close(): void {
    const tail = this.tail.text();
    const cut = this.seen - this.written - tail.length;
    if (cut > 0) this.unwritten += `[${cut + Math.min(AFTER_CUT, tail.length)} characters left out]\n`;
    this.unwritten += cut > 0 ? this.redact(tail).slice(AFTER_CUT) : tail;
    this.flush();
  }

  private flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    try {
      if (this.unwritten) appendFileSync(this.file, this.redact(this.unwritten), { mode: 0o600 });
      this.unwritten = "";
    } catch {
      // A log is no evidence. If its folder is gone or the disk is full, the ledger's next write says so.
    }
  }
}
