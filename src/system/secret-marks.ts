// A run's secrets may be gone from the environment when its diffs are read. Their marks find them again.
// A mark is a length and a 32-bit checksum. It could confirm a guess, so only what git already holds is marked.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { readTextIfPresent } from "./files.ts";
import type { Paths } from "./loop-paths.ts";
import { type Redact, Secrets } from "./secrets.ts";

const BASE = 0x01000193;

const fileOf = ({ vault }: Paths): string => join(vault, "secret-marks");

const marksIn = (paths: Paths): string[] => readTextIfPresent(fileOf(paths))?.split("\n").filter(Boolean) ?? [];

/** Calls `visit` with the checksum of each stretch of `length` characters. */
function eachChecksum(text: string, length: number, visit: (checksum: number, start: number) => void): void {
  let [sum, leaving] = [0, 1];
  for (let index = 0; index < text.length; index++) {
    sum = (Math.imul(sum, BASE) + text.charCodeAt(index)) | 0;
    if (index < length) leaving = Math.imul(leaving, BASE);
    else sum = (sum - Math.imul(leaving, text.charCodeAt(index - length))) | 0;
    if (index >= length - 1) visit(sum, index - length + 1);
  }
}

export function markSecrets(paths: Paths, secrets: string[]): void {
  const marks = new Set<string>();
  for (const secret of secrets) eachChecksum(secret, secret.length, (sum) => marks.add(`${secret.length} ${sum}`));
  for (const known of marks.size > 0 ? marksIn(paths) : []) marks.delete(known);
  if (marks.size > 0) appendFileSync(fileOf(paths), `${[...marks].join("\n")}\n`, { mode: 0o600 });
}

/** Hides every secret that has been marked. */
export function markedRedactor(paths: Paths): Redact {
  const byLength = new Map<number, Set<number>>();
  for (const mark of marksIn(paths)) {
    const [length = 0, sum = 0] = mark.split(" ").map(Number);
    byLength.set(length, (byLength.get(length) ?? new Set<number>()).add(sum));
  }
  return (text) => {
    const found: [start: number, end: number][] = [];
    for (const [length, sums] of byLength)
      eachChecksum(text, length, (sum, start) => sums.has(sum) && found.push([start, start + length]));
    let [result, done] = ["", 0];
    for (const [start, end] of found.sort(([a], [b]) => a - b)) {
      if (start >= done) result += `${text.slice(done, start)}[redacted]`;
      done = Math.max(done, end);
    }
    return result + text.slice(done);
  };
}

/** For a loop's diffs: hides the secrets that were marked, and those that are known now. */
export function diffRedactor(paths: Paths): Redact {
  const [marked, { redact }] = [markedRedactor(paths), new Secrets(paths)];
  return (text) => redact(marked(text));
}
