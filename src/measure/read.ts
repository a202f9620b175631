// From what a measure printed to its figure. Pure.

import { oneLine } from "../system/text.ts";
import { convert, isUnit } from "../system/units.ts";

export interface Reading {
  value: number;
  unit?: string;
}

/** Completes "It gave no figure, because ...". */
export interface Unreadable {
  fault: string;
}

/** Digits with whatever may join them, so that a part of "1.234,5" or "1m30s" never passes for the whole. */
const DIGITS = String.raw`\.?\d+(?:(?:[.,:_'’\u00a0\u202f\u2009]|[hm](?=\d))\d+)*(?:e[-+]?\d+)?`;
const NOT_A_NUMBER = String.raw`[-+]?(?:nan|inf(?:inity)?|∞)(?![\p{L}\d])`;
/** Digits within a name, as in "p99" or "Parse-8", are no number. */
const TOKEN = new RegExp(String.raw`(?<![\p{L}\d_]|[\p{L}\d]\.|\p{L}-)(?:[-−+]?${DIGITS}|${NOT_A_NUMBER})`, "giu");
const PLAIN = /^[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?$/i;
const GROUPED = /^[-+]?[1-9]\d{0,2}([,_'’\u00a0\u202f\u2009 ])\d{3}(?:\1\d{3})*(?:\.\d+)?$/;
const CLOCK = /^(?:(\d+)[h:])?(\d+)[m:](\d+(?:\.\d+)?)$/;

function readNumber(token: string, after: string): Reading | Unreadable {
  const text = token.replace("−", "-");
  const [clock, hours = 0, minutes, seconds] = CLOCK.exec(text) ?? [];
  if (clock) return { value: Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds), unit: "s" };
  const value = PLAIN.test(text)
    ? Number(text)
    : GROUPED.test(text)
      ? Number(text.replace(/[^-\d.]/g, ""))
      : Number.NaN;
  if (!Number.isFinite(value)) {
    const why = /^[^a-z]*\d[^a-z]*$/i.test(text)
      ? "can be read in more than one way. Have it print a number such as 12345.6"
      : "is no number";
    return { fault: `it printed "${oneLine(token, 40)}", which ${why}` };
  }
  const [, word = ""] = /^[ \t\u00a0]{0,3}(\p{L}+|%)/u.exec(after) ?? [];
  return isUnit(word) ? { value, unit: word } : { value };
}

function lastOf(matches: Iterable<RegExpExecArray>): RegExpExecArray | undefined {
  let last: RegExpExecArray | undefined;
  for (const match of matches) last = match;
  return last;
}

export function lastNumber(stdout: string): Reading | Unreadable {
  const match = lastOf(stdout.matchAll(TOKEN));
  if (!match) return { fault: "it printed no number on standard output" };
  return readNumber(match[0], stdout.slice(match.index + match[0].length));
}

/** A group such as (\d+) may have caught only a part of "12,345" or "1.5". Fields with commas between them are left alone. */
function wholeNumber(output: string, start: number, end: number): [start: number, end: number] {
  const offset = Math.max(0, start - 40);
  for (const { index, 0: token } of output.slice(offset, end + 40).matchAll(new RegExp(DIGITS, "giu"))) {
    const [from, to] = [offset + index, offset + index + token.length];
    if (to <= start || from >= end) continue;
    const isOne =
      PLAIN.test(token) ||
      GROUPED.test(token) ||
      (/^\d+,\d+$/.test(token) && !/,/.test(`${output[from - 1]}${output[to]}`));
    return isOne ? [Math.min(from, start), Math.max(to, end)] : [start, end];
  }
  return [start, end];
}

/** The first group of the last match, in the first of `outputs` that has one. */
export function matchedNumber(pattern: string, outputs: string[]): Reading | Unreadable {
  for (const output of outputs) {
    const match = lastOf(output.matchAll(new RegExp(pattern, "dgm")));
    if (!match) continue;
    // In `a(\d+)|b(\d+)`, only one of the groups takes part.
    const [start = 0, end = 0] = match.indices?.slice(1).find(Boolean) ?? [];
    const [from, to] = wholeNumber(output, start, end);
    // The group may hold the unit too.
    const [digits = ""] = /^\s*(?:.*\d|.*)/.exec(output.slice(from, to)) ?? [];
    return readNumber(digits.trim(), output.slice(from + digits.length));
  }
  return { fault: `nothing that it printed matches ${JSON.stringify(pattern)}` };
}

/** Counts the lines that match, and those of them that are about one of `files`. */
export class Counter {
  matches = 0;
  excepted = 0;
  private readonly pattern?: RegExp;
  private readonly files: string[];
  /** The latest line without an indent. Some linters name a file there, and list its errors below. */
  private heading = "";

  constructor(pattern: string | undefined, files: string[] = []) {
    [this.pattern, this.files] = [pattern === undefined ? undefined : new RegExp(pattern), files];
  }

  add(line: string): void {
    if (/^\S/.test(line)) this.heading = line;
    if (!this.pattern?.test(line)) return;
    this.matches++;
    const place = /([^\s:("']*[a-z])[:(]\d/i.exec(line.slice(0, 1000))?.[1] ?? this.heading.trimEnd();
    if (this.files.some((file) => `/${place}`.endsWith(`/${file}`))) this.excepted++;
  }
}

/** The reading in the unit of the figures that it is compared with. */
export function inUnit({ value, unit }: Reading, wanted: string | undefined): number | Unreadable {
  const name = (own: string | undefined): string => (own ? `in ${own}` : "without a unit");
  return (
    convert(value, unit, wanted) ?? { fault: `it printed ${value} ${name(unit)}, and the figure is ${name(wanted)}` }
  );
}
