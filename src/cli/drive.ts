import type { Contract } from "../contract/schema.ts";
import type { Listener } from "../ledger/state.ts";
import { emptyState, type State } from "../ledger/state.ts";
import { Halt } from "../loop/halt.ts";
import { type RunOptions, runLoop } from "../loop/run.ts";
import { EXIT_CODES } from "../loop/stop.ts";
import { type Paths, pathsOfContract } from "../system/loop-paths.ts";
import { onTermination } from "../system/processes/termination.ts";
import { noticeOf, notify } from "../triggers/notify.ts";
import { describeEvent } from "../views/event-lines.ts";
import { forContract } from "../views/named-contract.ts";
import type { Display } from "./live/display.ts";
import { printJson, warn } from "./output.ts";
import { pageWriter } from "./pages.ts";

export interface DriveOptions extends RunOptions {
  /** In place of the loop, and of the words for its events. */
  runner?: typeof runLoop;
  describe?: typeof describeEvent;
  /** The contract as the user named it, for the commands that the ending suggests. */
  named?: string;
  /** With JSON, print no event: the caller prints one object. */
  silent?: boolean;
}

async function displayOf(contract: Contract, state: () => State): Promise<Display> {
  const { openDisplay } = await import("./live/display.ts");
  let paths: Paths | undefined;
  return openDisplay({ state, paths: () => (paths ??= pathsOfContract(contract)) });
}

function stopAtOnce(named: string | undefined): never {
  warn(forContract("stopped: The loop was stopped at once.\nNext: `proofloop run` carries on from there.", named));
  process.exit(EXIT_CODES.stopped);
}

/** Runs the loop in this process, shows its events, and returns the exit code. */
export async function drive(contract: Contract, options: DriveOptions, json = false): Promise<number> {
  const { describe = describeEvent, named } = options;
  let latest = emptyState();
  const display = json ? undefined : await displayOf(contract, () => latest);
  const writePages = pageWriter(contract);
  let notices = Promise.resolve();
  const listener: Listener = (event, state) => {
    latest = state;
    const text = display && describe(event, state);
    if (display) display.event(event, text && event.type === "run-ended" ? forContract(text, named) : text);
    else if (!options.silent) printJson(event);
    writePages(event, state);
    const notice = noticeOf(contract.name, event);
    if (!notice) return;
    notices = notices
      .then(() => notify(contract, notice))
      .then((problem) => void (problem && warn(`handoff.notify failed: ${problem}.`)));
  };
  const controller = new AbortController();
  const release = onTermination((signal) => {
    if (controller.signal.aborted && signal === "SIGINT") stopAtOnce(named);
    if (signal === "SIGINT") warn("Stopping in good order. Press Ctrl-C again to stop at once.");
    controller.abort(new Halt("stopped", `The run received ${signal}.`));
  });
  try {
    return EXIT_CODES[(await (options.runner ?? runLoop)(contract, { ...options, controller, listener })).reason];
  } finally {
    display?.close();
    release();
    await notices;
  }
}
