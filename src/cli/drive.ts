import { dirname, join } from "node:path";
import type { Contract } from "../contract/schema.ts";
import type { Listener } from "../ledger/ledger.ts";
import { Halt } from "../loop/context.ts";
import { type RunOptions, runLoop } from "../loop/run.ts";
import { EXIT_CODES } from "../loop/stop.ts";
import { writeWhole } from "../system/files.ts";
import { homeOf } from "../system/places.ts";
import { onTermination } from "../system/runtime.ts";
import { noticeOf, notify } from "../triggers/notify.ts";
import { describeEvent } from "../views/event-lines.ts";
import { goalPage, iterationWriter } from "../views/markdown.ts";
import { countdown } from "./countdown.ts";
import { print, printJson, warn } from "./output.ts";

/** Keeps the Markdown views up to date. */
export function pageWriter(contract: Contract): Listener {
  const home = homeOf(dirname(contract.file), contract.name);
  const writeIteration = iterationWriter(home);
  return (event, state) => {
    writeIteration(event, state);
    if (event.type !== "iteration-ended" && event.type !== "run-ended") return;
    writeWhole(join(home, "goal.md"), goalPage(state, { running: event.type !== "run-ended" }));
  };
}

function showEvents(contract: Contract, json: boolean, describe = describeEvent): Listener {
  const writePages = pageWriter(contract);
  return (event, state) => {
    const text = json ? undefined : describe(event, state);
    if (json) printJson(event);
    else if (text) print(text);
    writePages(event, state);
  };
}

export interface DriveOptions extends RunOptions {
  /** Work in a worktree, whatever the contract says. */
  worktree?: boolean;
  /** In place of the loop, and of the words for its events. */
  runner?: typeof runLoop;
  describe?: typeof describeEvent;
}

/** Runs the loop in this process, shows its events, and returns the exit code. */
export async function drive(written: Contract, options: DriveOptions, json = false): Promise<number> {
  const contract: Contract = options.worktree
    ? { ...written, workspace: { ...written.workspace, isolation: "worktree" } }
    : written;
  const show = showEvents(contract, json, options.describe);
  const count = countdown();
  let notices = Promise.resolve();
  const listener: Listener = (event, state) => {
    count(event, state);
    show(event, state);
    const notice = noticeOf(contract.name, event);
    if (!notice) return;
    notices = notices
      .then(() => notify(contract, notice))
      .then((problem) => void (problem && warn(`handoff.notify failed: ${problem}.`)));
  };
  const controller = new AbortController();
  const release = onTermination((signal) => {
    if (controller.signal.aborted && signal === "SIGINT") process.exit(EXIT_CODES.stopped);
    if (signal === "SIGINT") warn("Stopping in good order. Press Ctrl-C again to stop at once.");
    controller.abort(new Halt("stopped", `The run received ${signal}.`));
  });
  try {
    return EXIT_CODES[(await (options.runner ?? runLoop)(contract, { ...options, controller, listener })).reason];
  } finally {
    release();
    await notices;
  }
}
