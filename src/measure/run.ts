// One run of a measure.

import type { Measure } from "../contract/measure.ts";
import { turnCachesOff } from "../prove/caches.ts";
import { stepsOf } from "../system/command.ts";
import { formatDuration } from "../system/duration.ts";
import type { BoundedLog } from "../system/log.ts";
import { Tail } from "../system/log.ts";
import type { Exit, Job, Stream } from "../system/processes/supervise.ts";
import { supervise } from "../system/processes/supervise.ts";
import { plain } from "../system/text.ts";
import { relocatedCommand } from "../workspace/copies/relocate.ts";
import type { Folder } from "../workspace/folder.ts";
import type { Reading, Unreadable } from "./read.ts";
import { Counter, lastNumber, matchedNumber } from "./read.ts";
import { hasCrashed } from "./watch.ts";

/** The figure is looked for in this many characters at the end of each stream. */
const SEARCHED = 2_000_000;
const EXCERPT = 3000;

export interface MeasureOptions extends Omit<Job, "command" | "onLine" | "timeoutMs"> {
  timeoutMs: number;
  log?: Pick<BoundedLog, "line">;
  /** What a `count` finds in these files is left out. */
  except?: string[];
}

export interface MeasureRun extends Exit {
  reading: Reading | Unreadable;
  /** The end of its output. */
  excerpt: string;
  wroteErrors: boolean;
}

/** grep exits 1 where it finds nothing, and 2 where it fails. */
const foundNothing = (step: string[], code: number): boolean =>
  code === 1 && /^(?:[ef]?grep|rg|git grep) /.test(step.join(" "));

function readingOf(
  { figure, count }: Measure,
  exit: Exit,
  { matches, excepted }: Counter,
  [stdout = "", stderr = ""]: string[],
): Reading | Unreadable {
  if (exit.ended === "timeout")
    return { fault: `it was ended after ${formatDuration(exit.durationMs)}, at budget.checkTime` };
  if (exit.ended === "missing") return { fault: "its program is missing or not executable" };
  // A linter exits with an error whenever it finds anything.
  if (exit.code !== 0 && (matches === 0 || hasCrashed(exit.code)))
    return { fault: `it exited ${exit.code}${count && matches === 0 ? `, and no line matches /${count}/` : ""}` };
  if (figure === "time") return { value: exit.durationMs / 1000, unit: "s" };
  if (count) return { value: matches - excepted };
  return figure ? matchedNumber(figure, [stdout, stderr]) : lastNumber(stdout);
}

export async function runMeasure(
  measure: Measure,
  { log, timeoutMs, except, ...job }: MeasureOptions,
): Promise<MeasureRun> {
  const [streams, both] = [{ stdout: new Tail(SEARCHED), stderr: new Tail(SEARCHED) }, new Tail(EXCERPT)];
  const counter = new Counter(measure.count, except);
  const onLine = (raw: string, stream: Stream): void => {
    const line = plain(raw.replace(/\r(?=.)/g, "\n"));
    counter.add(line);
    for (const tail of [streams[stream], both]) tail.add(`${line}\n`);
    log?.line(raw);
  };
  const env = await turnCachesOff(job.cwd, job.env);
  const exit: Exit = { code: 0, ended: "exited", durationMs: 0 };
  for (const command of await stepsOf(measure.command)) {
    const left = Math.max(1, timeoutMs - exit.durationMs);
    const step = await supervise({ ...job, env, command, timeoutMs: left, lineLimit: SEARCHED, onLine });
    const code = foundNothing(command, step.code) ? 0 : step.code;
    Object.assign(exit, step, { code, durationMs: exit.durationMs + step.durationMs });
    if (step.code !== 0) break;
  }
  const reading = readingOf(measure, exit, counter, [streams.stdout.text(), streams.stderr.text()]);
  const end = both.text();
  const excerpt = (end.length < EXCERPT ? end : end.replace(/^.*\n(?=.)/, "")).trimEnd();
  return { ...exit, reading, excerpt, wroteErrors: streams.stderr.text().trim() !== "" };
}

/** A command that names the user's checkout gets the folder in its place. */
export function runMeasureIn(
  folder: Folder,
  measure: Measure,
  options: Pick<MeasureOptions, "timeoutMs" | "signal" | "log" | "env" | "except">,
): Promise<MeasureRun> {
  const place = {
    cwd: folder.directory,
    env: { ...folder.env, ...options.env },
    sandbox: folder.sandbox({ kind: "check" }),
  };
  const command = relocatedCommand(measure.command, folder.relocate);
  return folder.exposed(() => runMeasure({ ...measure, command }, { ...options, ...place }));
}

/** Why there is no figure, with the end of the output. */
export const failureText = ({ fault }: Unreadable, excerpt: string): string =>
  `gave no figure, because ${fault}.${excerpt ? ` The end of its output:\n${excerpt}` : " It printed nothing."}`;

export const HOW_TO_READ = "Make it exit 0 and print the figure last, or say with `figure` or `count` how to read it.";
