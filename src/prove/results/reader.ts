import { withoutEscapes } from "../../system/text.ts";
import { LaneReader, type Position } from "./lane.ts";
import type { Summary } from "./tally.ts";

const LINE_LIMIT = 1000;
const LANE_LIMIT = 1000;
const ROOM = 200_000;

/** What a task runner puts before each line of a package's output. */
const PREFIX = new RegExp(
  `^(?:${[
    /(?:➤ YN\d{4}: )?\[(?!INFO\]|ERROR\]|WARNING\])[^\]]{1,80}\]:?/, // concurrently, npm-run-all, Yarn, Task
    /[a-z@][\w@./#:-]{0,120}:/, // Turborepo, Lerna, Nx
    /(?!Total )[\w@./-]{1,120} (?:pre|post)?(?:test|check|ci|unit|spec|e2e|verify|coverage)[\w:.-]{0,40}:/, // pnpm, Bun
    /[\w.-]{1,80}(?:\d | {2,40})\|/, // Docker Compose
  ]
    .map(({ source }) => source)
    .join("|")})(?: |$)`,
);

let cue: RegExp | undefined;

/** Matches a line that any runner's reader wants, so that all other lines cost one test. */
function cueOf(): RegExp {
  const rules = new LaneReader({ at: 0, room: 0 }).readers.flatMap(({ rules }) => rules);
  return new RegExp(`^(?:${rules.map(([{ source }]) => source.slice(1)).join("|")})`);
}

/** Finds the summaries of test runners in a check's output as it streams by, in bounded memory. */
export class ResultsReader {
  private readonly position: Position = { at: 0, room: ROOM };
  private readonly lanes = new Map<string, LaneReader>();

  line(raw: string, stream = "stdout"): void {
    this.position.at++;
    let text = withoutEscapes(raw.slice(0, 2 * LINE_LIMIT));
    text = text.slice(0, LINE_LIMIT).trimEnd();
    // A terminal shows only what follows the last carriage return.
    text = text.slice(Math.max(text.lastIndexOf("\r") + 1, Number(text.startsWith("\ufeff"))));
    const prefix = PREFIX.exec(text)?.[0] ?? "";
    const body = text.slice(prefix.length);
    const key = stream + prefix.trimEnd();
    cue ??= cueOf();
    const wanted = cue.test(body);
    const lane = this.lanes.get(key) ?? (wanted ? this.open(key, stream) : undefined);
    if (!lane) return;
    lane.row++;
    if (wanted) lane.line(body);
  }

  private open(key: string, stream: string): LaneReader | undefined {
    if (key !== stream && this.lanes.size >= LANE_LIMIT) return undefined;
    const lane = new LaneReader(this.position);
    if (key !== stream) (this.lanes.get(stream) ?? this.open(stream, stream))?.branches.push(lane);
    this.lanes.set(key, lane);
    return lane;
  }

  /** Ends the output. A doubtful summary counts only where there is no other. */
  summaries(): Summary[] {
    const lanes = [...this.lanes.values()];
    const sure = lanes.filter((lane) => lane.end());
    return lanes.flatMap((lane) => lane.summaries(sure.length === 0));
  }
}
