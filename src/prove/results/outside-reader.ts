// Reads a check's output for a plugin's runner. Its patterns may be loose, so it reads only a check that starts it.
import type { ResultPatterns, Summary } from "proofloop/sdk";
import { type NumberedText, ROOM } from "../../host/lane.ts";
import type { OutsideRunner } from "../../host/runner-stand-in.ts";
import { anyOf, regexesOf, regexOf } from "../../system/patterns.ts";

export interface OutsideReader {
  /** Match the lines that it wants. */
  cues: RegExp[];
  /** Whether it wants the line. `body` is `text` without what may be a task runner's prefix, and `lane` names both. */
  line(text: string, body: string, stream: string, lane: string): boolean;
  summaries(): Promise<Summary[]>;
}

/** A line that two patterns match counts as the worse. */
const OUTCOMES = ["failed", "skipped", "passed"] as const;
/** A time after a test's name would make it another test in each run. */
const TIME = /\s[([]\d[\d.]* ?(?:[mµun]?s|sec)[)\]]$/;
const TEXT_LIMIT = 16_000_000;

function patternReader(runner: string, patterns: ResultPatterns): OutsideReader {
  const summary: Summary = { runner, passed: 0, failed: 0, skipped: 0, broken: 0, cases: [] };
  const take = (text: string): boolean =>
    OUTCOMES.some((outcome) => {
      const pattern = patterns[outcome];
      const match = pattern && regexOf(pattern).exec(text);
      if (!match) return false;
      const name = match.groups?.name ?? match.slice(1).find(Boolean) ?? text;
      summary[outcome]++;
      if (summary.cases.length < ROOM)
        summary.cases.push({ name: name.trim().replace(TIME, "").trimEnd().slice(0, 300), outcome });
      return true;
    });
  return {
    cues: regexesOf(OUTCOMES.map((outcome) => patterns[outcome])),
    line: (text, body) => take(text) || (body !== text && take(body)),
    summaries: async () => (summary.cases.length > 0 ? [summary] : []),
  };
}

/** Keeps the lines that the function has a rule for, and shows them to it when the output ends. */
function functionReader(runner: string, { cues, read }: NonNullable<OutsideRunner["remote"]>): OutsideReader {
  const [isWanted, lanes] = [anyOf(cues), new Map<string, { row: number; lines: NumberedText[] }>()];
  let size = 0;
  const previous: Record<string, string> = {};
  return {
    cues: regexesOf(cues),
    line(text, body, stream, prefixed) {
      const [key, own] = body === text || isWanted(text) ? [stream, text] : [prefixed, body];
      const [wanted, lane] = [isWanted(own), lanes.get(key) ?? { row: 0, lines: [] }];
      lane.row++;
      if (wanted) size += own.length + (previous[stream]?.length ?? 0) + 10;
      if (wanted && size <= TEXT_LIMIT) {
        lane.lines.push([lane.row, own, previous[stream]]);
        lanes.set(key, lane);
      }
      previous[stream] = own;
      return wanted;
    },
    async summaries() {
      if (size > TEXT_LIMIT)
        throw new Error(`The rules of the runner ${runner} match more than 16 MB of the check's output.`);
      return lanes.size > 0 ? read([...lanes.values()].map(({ lines }) => lines)) : [];
    },
  };
}

export function outsideReaders(runners: OutsideRunner[]): OutsideReader[] {
  return runners.flatMap(({ name, results, remote }) => {
    if (remote) return functionReader(name, remote);
    return typeof results === "object" ? patternReader(name, results) : [];
  });
}
