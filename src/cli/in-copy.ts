import type { LedgerEvent } from "../ledger/events.ts";
import { Halt } from "../loop/halt.ts";
import type { InCopyOptions } from "../loop/in-copy/run-in-copy.ts";
import { EXIT_CODES } from "../loop/stop.ts";
import { Refusal } from "../system/errors.ts";
import { forgetHookEnvironment } from "../system/git.ts";
import { onTermination } from "../system/processes/termination.ts";
import { describeEvent } from "../views/event-lines.ts";
import { warn } from "./output.ts";

export const KEEP_FLAG = {
  type: Boolean,
  description: "Keep the temporary folders, with their logs",
} as const;

const PROGRESS = new Set<LedgerEvent["type"]>(["call-started", "observation", "opinion", "verdict-void"]);

/** Does work on a copy of the project. Progress goes to standard error, and a signal ends it in good order. */
export async function driveInCopy<Result>(
  { json, keep }: { json?: boolean; keep?: boolean },
  work: (options: InCopyOptions) => Promise<Result>,
): Promise<Result> {
  forgetHookEnvironment();
  const controller = new AbortController();
  const release = onTermination((signal) => controller.abort(new Halt("stopped", `Stopped by ${signal}.`)));
  try {
    return await work({
      controller,
      keep,
      listener(event, state) {
        const text = !json && PROGRESS.has(event.type) && describeEvent(event, state);
        if (text) warn(text);
      },
    });
  } catch (error) {
    throw error instanceof Halt ? new Refusal(error.message, undefined, EXIT_CODES[error.ending.reason]) : error;
  } finally {
    release();
  }
}
