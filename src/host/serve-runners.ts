// The plugin's side of its runners.
import type { Runner, Summary } from "proofloop/sdk";
import { LaneReader, type NumberedText, ROOM } from "./lane.ts";

const portable = (_: string, value: unknown): unknown =>
  value instanceof RegExp ? { source: value.source, flags: value.flags } : value;

/** A runner as data. A `results` function gives way to the patterns of its rules. */
export function describeRunner(runner: Runner): unknown {
  const isRead = typeof runner?.results === "function";
  const cues = isRead ? new LaneReader([runner], { at: 0, room: 0 }).patterns() : undefined;
  return JSON.parse(JSON.stringify(isRead ? { ...runner, results: undefined, cues } : runner, portable) ?? "null");
}

export function readLanes(runners: Runner[], lanes: NumberedText[][]): Summary[] {
  const position = { at: 0, room: ROOM / 5 };
  const readers = lanes.map((lines) => {
    const lane = new LaneReader(runners, position);
    for (const [row, text, previous] of lines) {
      [lane.row, lane.previous, position.at] = [row, previous ?? undefined, position.at + 1];
      lane.line(text);
    }
    return lane;
  });
  return LaneReader.summariesOf(readers);
}
