// Finds the lines that may match any of many patterns, at the cost of one look into a table for each byte.

import { automatonOf, type Step } from "./automaton.ts";

const [TAB, NEWLINE, RETURN, ESCAPE, DELETE] = [9, 10, 13, 27, 127];
const STATE_LIMIT = 4000;

/** What the table holds in place of a next state. A state is the offset of its row, and the first row is not used. */
const [UNKNOWN, WANTED] = [0, -1];
/** At the start of a line, and in a line that needs no further look. */
const [START, SETTLED] = [256, 512];

interface State {
  steps: Step[];
  /** How far a colour code or the like has got: 1 after its escape byte, and 2 after its bracket. */
  inCode: 0 | 1 | 2;
}

/** A line counts with and without its colours and control characters, and from its last carriage return. */
export class Sieve {
  /** It is filled as bytes ask for it. */
  private readonly table = new Int32Array(STATE_LIMIT * 256).fill(SETTLED, SETTLED, SETTLED + 256);
  private readonly states: State[];
  private readonly rows = new Map<string, number>();
  private readonly numbers = new Map<Step, number>();
  /** Where a match may begin: at the start of a line, and anywhere else. */
  private readonly atStart: Step[];
  private readonly anywhere: Step[];

  constructor(patterns: RegExp[], prefix?: RegExp) {
    const root = automatonOf(patterns, prefix);
    [this.atStart, this.anywhere] = [reach([root], true), reach([root], false)];
    this.states = [[], this.atStart, []].map((steps) => ({ steps, inCode: 0 }));
    this.table[SETTLED + NEWLINE] = START;
  }

  /** An offset within each line that may match, in order. It does not look at what precedes the first line end. */
  find(bytes: Uint8Array): number[] {
    const found: number[] = [];
    const quarter = bytes.length >> 2;
    for (const [index, reached] of this.readQuarters(bytes, quarter, found).entries()) {
      const end = index === 3 ? bytes.length : (index + 1) * quarter;
      // A quarter has stopped in the middle of a line, which the next one has passed over.
      let state = reached;
      for (let at = (index + 1) * quarter; at < bytes.length; at++) {
        state = this.step(state, bytes, at, found);
        if (at >= end && (state === SETTLED || bytes[at] === NEWLINE)) break;
      }
    }
    return found.sort((a, b) => a - b);
  }

  /** Each look into the table waits for the one before it, so four parts side by side take little longer than one. */
  private readQuarters(bytes: Uint8Array, quarter: number, found: number[]): number[] {
    const { table } = this;
    let a = SETTLED;
    let b = SETTLED;
    let c = SETTLED;
    let d = SETTLED;
    for (let at = 0; at < quarter; at++) {
      const nextA = table[a + (bytes[at] as number)] as number;
      const nextB = table[b + (bytes[at + quarter] as number)] as number;
      const nextC = table[c + (bytes[at + 2 * quarter] as number)] as number;
      const nextD = table[d + (bytes[at + 3 * quarter] as number)] as number;
      a = nextA > UNKNOWN ? nextA : this.step(a, bytes, at, found);
      b = nextB > UNKNOWN ? nextB : this.step(b, bytes, at + quarter, found);
      c = nextC > UNKNOWN ? nextC : this.step(c, bytes, at + 2 * quarter, found);
      d = nextD > UNKNOWN ? nextD : this.step(d, bytes, at + 3 * quarter, found);
    }
    return [a, b, c, d];
  }

  private step(state: number, bytes: Uint8Array, at: number, found: number[]): number {
    const byte = bytes[at] as number;
    if (this.table[state + byte] === UNKNOWN)
      this.table[state + byte] = this.follow(this.states[state / 256] as State, byte);
    const next = this.table[state + byte] as number;
    if (next !== WANTED) return next;
    found.push(at);
    return byte === NEWLINE ? START : SETTLED;
  }

  private follow({ steps, inCode }: State, byte: number): number {
    const has = (all: Step[], wanted: Step["kind"]): boolean => all.some(({ kind }) => kind === wanted);
    const character = String.fromCharCode(byte);
    if (has(steps, "match")) return WANTED;
    if (inCode === 1 ? character === "[" : inCode === 2 && /[\d;]/.test(character)) return this.rowOf(steps, 2);
    // Any other kind of escape sequence is left to the reader.
    if (inCode > 0) return inCode === 2 && "mKGAJ".includes(character) ? this.rowOf(steps, 0) : WANTED;
    if (byte === ESCAPE) return this.rowOf(steps, 1);
    if (byte === NEWLINE) return has(steps, "end") ? WANTED : START;
    const moved = reach(
      steps.flatMap((step) => (step.kind === "byte" && step.takes[byte] ? step.next : [])),
      false,
    );
    const isControl = (byte < 32 && byte !== TAB) || byte === DELETE;
    // A byte order mark ends with 0xbf.
    const restarts = byte === RETURN || byte === 0xbf || has(moved, "prefixed");
    return this.rowOf([...moved, ...(isControl ? steps : []), ...(restarts ? this.atStart : this.anywhere)], 0);
  }

  /** Once the table is full, a line that needs a new state is simply wanted. */
  private rowOf(reached: Step[], inCode: State["inCode"]): number {
    const steps = [...new Set(reached)];
    for (const step of steps) if (!this.numbers.has(step)) this.numbers.set(step, this.numbers.size);
    const key = String.fromCharCode(inCode, ...Uint16Array.from(steps, (step) => this.numbers.get(step) ?? 0).sort());
    if (!this.rows.has(key) && this.states.length < STATE_LIMIT)
      this.rows.set(key, (this.states.push({ steps, inCode }) - 1) * 256);
    return this.rows.get(key) ?? WANTED;
  }
}

/** The steps that can be reached from `steps` without taking a byte. */
function reach(steps: Step[], isStart: boolean): Step[] {
  const seen = new Set(steps);
  for (const step of seen) {
    if (step.kind === "fork") for (const way of step.ways) seen.add(way);
    if (step.kind === "start" && isStart) seen.add(step.next);
  }
  return [...seen].filter(({ kind }) => kind !== "fork" && kind !== "start");
}
