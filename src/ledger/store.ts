import {
  appendFileSync,
  closeSync,
  copyFileSync,
  existsSync,
  fdatasyncSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
} from "node:fs";
import { basename, join } from "node:path";
import { Refusal } from "../system/errors.ts";
import { tryLock } from "../system/lock.ts";
import { type Paths, prepare } from "../system/loop-paths.ts";
import { type Link, ORIGIN, unseal } from "./chain.ts";
import { eventsOf, ledgerFile, mirrorFile, sizeOf } from "./read.ts";

const BLOCK = 1 << 20;

export interface Restoration {
  /** The name under which the altered ledger was kept, beside the restored one. */
  copy?: string;
}

function bytesAt(file: string, start: number, length: number): Buffer {
  const descriptor = openSync(file, "r");
  try {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, start));
  } finally {
    closeSync(descriptor);
  }
}

/** The offset just past the last line end before `end`. */
function lineStart(file: string, end: number): number {
  for (let to = end; to > 0; to -= 4096) {
    const from = Math.max(0, to - 4096);
    const index = bytesAt(file, from, to - from).lastIndexOf(10);
    if (index >= 0) return from + index + 1;
  }
  return 0;
}

function sameBytes(a: string, b: string, start: number, end: number): boolean {
  for (let at = start; at < end; at += BLOCK) {
    const length = Math.min(BLOCK, end - at);
    if (!bytesAt(a, at, length).equals(bytesAt(b, at, length))) return false;
  }
  return true;
}

/**
 * The ledger's two files. A line goes to the mirror without its line end, then to the ledger, and the mirror's line end
 * commits it. So a crash at any point can be told from a ledger that someone cut short.
 */
export class Store {
  readonly ledger: string;
  readonly mirror: string;
  private readonly paths: Paths;
  /** The ledger's file as this process last left it. */
  private stamp: string | undefined;

  constructor(paths: Paths) {
    this.paths = paths;
    this.ledger = ledgerFile(paths);
    this.mirror = mirrorFile(paths);
  }

  locked<Result>(action: () => Result): Result {
    const lock = tryLock(join(this.paths.vault, "append.lock"), 30_000);
    if (!lock) throw new Refusal("Another process has held the ledger for 30 seconds.", "Try again once it has ended.");
    try {
      return action();
    } finally {
      lock.release();
    }
  }

  /** Makes the files agree, and says so if the ledger had been altered. `quick` compares only sizes and ends. */
  reconcile(quick = false): Restoration | undefined {
    if (this.stamp !== undefined && this.stamp === this.currentStamp() && sizeOf(this.mirror) === sizeOf(this.ledger)) {
      return undefined;
    }
    prepare(this.paths);
    if (sizeOf(this.mirror) === 0) this.adopt();
    const size = this.settleTornLine();
    const agree =
      sizeOf(this.ledger) === size && sameBytes(this.ledger, this.mirror, quick ? Math.max(0, size - 4096) : 0, size);
    const restoration = agree ? undefined : this.restore();
    this.stamp = this.currentStamp();
    return restoration;
  }

  lastLink(): Link {
    const end = sizeOf(this.mirror);
    if (end === 0) return ORIGIN;
    const start = lineStart(this.mirror, end - 1);
    return unseal(bytesAt(this.mirror, start, end - 1 - start).toString());
  }

  /** `durable` waits for the disk, so that the line outlives a power cut. */
  append(line: string, durable: boolean): void {
    const mirror = openSync(this.mirror, "a");
    try {
      appendFileSync(mirror, line);
      appendFileSync(this.ledger, `${line}\n`);
      appendFileSync(mirror, "\n");
      if (durable) fdatasyncSync(mirror);
    } finally {
      closeSync(mirror);
    }
    this.stamp = this.currentStamp();
  }

  private currentStamp(): string {
    const stats = statSync(this.ledger, { bigint: true, throwIfNoEntry: false });
    return `${stats?.ino}:${stats?.size}:${stats?.ctimeNs}`;
  }

  /** A ledger with no mirror, as in a copied project, is taken on the strength of its chain. */
  private adopt(): void {
    for (const _event of eventsOf(this.ledger));
    appendFileSync(this.ledger, "");
    truncateSync(this.ledger, lineStart(this.ledger, sizeOf(this.ledger)));
    copyFileSync(this.ledger, `${this.mirror}.tmp`);
    renameSync(`${this.mirror}.tmp`, this.mirror);
  }

  /** Finishes or drops a line that a crash left open. Returns the mirror's size. */
  private settleTornLine(): number {
    const [size, ledgerSize] = [sizeOf(this.mirror), sizeOf(this.ledger)];
    const whole = lineStart(this.mirror, size);
    if (whole === size) return size;
    if (ledgerSize === size + 1 && sameBytes(this.ledger, this.mirror, whole, size)) {
      appendFileSync(this.mirror, "\n");
      return size + 1;
    }
    if (ledgerSize > whole && ledgerSize <= size) truncateSync(this.ledger, whole);
    truncateSync(this.mirror, whole);
    return whole;
  }

  private restore(): Restoration {
    const copy = existsSync(this.ledger) ? join(this.paths.home, `ledger.altered-${Date.now()}`) : undefined;
    if (copy) renameSync(this.ledger, copy);
    else rmSync(this.ledger, { force: true });
    copyFileSync(this.mirror, this.ledger);
    return { copy: copy && basename(copy) };
  }
}
