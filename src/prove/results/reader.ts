import type { Summary } from "proofloop/sdk";
import { LaneReader, type Position, ROOM } from "../../host/lane.ts";
import { BUILT_IN_READERS } from "../../host/runners.ts";
import { once } from "../../system/once.ts";
import { withoutEscapes } from "../../system/text.ts";
import type { OutsideReader } from "./outside-reader.ts";

const LINE_LIMIT = 1000;
const LANE_LIMIT = 1000;

/** What a task runner puts before each line of a package's output. */
export const PREFIX: RegExp = new RegExp(
  `^(?:${[
    /(?:➤ YN\d{4}: )?\[(?!INFO\]|ERROR\]|WARNING\])[^\]]{1,80}\]:?/, // concurrently, npm-run-all, Yarn, Task
    /[a-z@][\w@./#:-]{0,120}:/, // Turborepo, Lerna, Nx
    /(?!Total )[\w@./-]{1,120} (?:pre|post)?(?:test|check|ci|unit|spec|e2e|verify|coverage)[\w:.-]{0,40}:/, // pnpm, Bun
    /[\w.-]{1,80}(?:\d | {2,40})\|/, // Docker Compose
  ]
    .map(({ source }) => source)
    .join("|")})(?: |$)`,
);

/** Matches a line that any runner's reader wants, so that all other lines cost one test. */
const cue = once(() => {
  const patterns = new LaneReader(BUILT_IN_READERS, { at: 0, room: 0 }).patterns();
  return new RegExp(`^(?:${patterns.map(({ source }) => source.slice(1)).join("|")})`);
});

/** Finds the summaries of test runners in a check's output as it streams by, in bounded memory. */
export class ResultsReader {
  private readonly position: Position = { at: 0, room: ROOM };
  private readonly lanes = new Map<string, LaneReader>();

  /** The last line of each stream, for a lane that opens with the next. */
  private readonly last: Record<string, string> = {};
  private readonly outside: OutsideReader[];

  /** A line that one of the `outside` readers wants is shown to no built-in runner. */
  constructor(outside: OutsideReader[] = []) {
    this.outside = outside;
  }

  /** Any other line matters only as a neighbour of one of these. */
  cues(): RegExp[] {
    return [cue(), ...this.outside.flatMap(({ cues }) => cues)];
  }

  line(raw: string, stream = "stdout"): void {
    this.position.at++;
    let text = withoutEscapes(raw.slice(0, 2 * LINE_LIMIT));
    text = text.slice(0, LINE_LIMIT).trimEnd();
    // A terminal shows only what follows the last carriage return.
    text = text.slice(Math.max(text.lastIndexOf("\r") + 1, Number(text.startsWith("\ufeff"))));
    const prefix = PREFIX.exec(text)?.[0] ?? "";
    const body = text.slice(prefix.length);
    const key = stream + prefix.trimEnd();
    let taken = false;
    for (const reader of this.outside) taken = reader.line(text, body, stream, key) || taken;
    const wanted = !taken && cue().test(body);
    const lane = this.lanes.get(key) ?? (wanted ? this.open(key, stream) : undefined);
    if (lane) {
      if (lane.row++ === 0) lane.previous = this.last[stream];
      if (wanted) lane.line(body);
      lane.previous = body;
    }
    this.last[stream] = body;
  }

  private open(key: string, stream: string): LaneReader | undefined {
    if (key !== stream && this.lanes.size >= LANE_LIMIT) return undefined;
    const lane = new LaneReader(BUILT_IN_READERS, this.position);
    if (key !== stream) (this.lanes.get(stream) ?? this.open(stream, stream))?.branches.push(lane);
    this.lanes.set(key, lane);
    return lane;
  }

  /** Ends the output, and gives what the built-in runners have read. */
  summaries(): Summary[] {
    return LaneReader.summariesOf([...this.lanes.values()]);
  }
}
