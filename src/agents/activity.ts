// What a run is doing between two events. It is for people to watch and is no evidence, so it stays out of the ledger.

import { rmSync } from "node:fs";
import { basename, join } from "node:path";
import type { Usage } from "proofloop/sdk";
import * as v from "valibot";
import type { State } from "../ledger/state.ts";
import { readText, writeWhole } from "../system/files.ts";
import type { Paths } from "../system/loop-paths.ts";
import { OWN_MARK } from "../system/processes/watchdog.ts";
import type { Redact } from "../system/secrets.ts";
import { oneLine } from "../system/text.ts";
import { reportedUsage } from "./usage-file.ts";

const Note = v.object({ mark: v.string(), text: v.string(), since: v.pipe(v.number(), v.finite()) });
type Note = v.InferOutput<typeof Note>;

export interface Activity {
  /** The command that the core itself is running. */
  step?: Note;
  /** By the log of each call under way: what the agent last did or said, and what it has used so far. */
  calls: Record<string, { text?: string; usage?: Usage }>;
}

/** What is over sooner than this is never written, so a quick iteration pays nothing for being watched. */
const DELAY_MS = 200;
const STEP = "step";

const noteFile = ({ vault }: Paths, name: string): string => join(vault, "activity", `${basename(name, ".log")}.json`);

/** One line for watchers, until it is disposed of. */
export interface Notice extends Disposable {
  post(text: string): void;
}

/** `name` is the log of the call that the notice is about. */
export function openNotice(paths: Paths, name: string, redact: (text: string) => string): Notice {
  const [file, since] = [noteFile(paths, name), Date.now()];
  let timer: ReturnType<typeof setTimeout> | undefined;
  let [latest, written] = ["", false];
  function write(): void {
    [timer, written] = [undefined, true];
    // A secret may show only once the escape codes within it are gone, and must go before the text is cut.
    const text = oneLine(redact(oneLine(redact(latest), Number.POSITIVE_INFINITY)));
    try {
      writeWhole(file, JSON.stringify({ mark: OWN_MARK, text, since }));
    } catch {
      // If the disk is full, the ledger's next write says so.
    }
  }
  return {
    post(text) {
      latest = text;
      timer ??= setTimeout(write, DELAY_MS);
    },
    [Symbol.dispose]() {
      clearTimeout(timer);
      if (written) rmSync(file, { force: true });
    },
  };
}

/** A notice about what the core itself is doing. */
export function announce(paths: Paths, redact: Redact, text?: string): Notice {
  const notice = openNotice(paths, STEP, redact);
  if (text) notice.post(text);
  return notice;
}

export function readActivity(paths: Paths, { run, calls }: State): Activity {
  function noteOn(name: string): Note | undefined {
    try {
      const note = v.parse(Note, JSON.parse(readText(noteFile(paths, name), 65_536)));
      // Any other was left by a run that died.
      return note.mark === run?.mark ? { ...note, text: oneLine(note.text) } : undefined;
    } catch {
      return undefined;
    }
  }
  const entries = calls.map(({ log }) => [log, { text: noteOn(log)?.text, usage: reportedUsage(paths, log) }]);
  return { step: noteOn(STEP), calls: Object.fromEntries(entries) };
}
