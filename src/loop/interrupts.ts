import { statSync } from "node:fs";
import { join } from "node:path";
import type { Ledger } from "../ledger/ledger.ts";
import type { State } from "../ledger/state.ts";
import { writeWhole } from "../system/files.ts";
import type { Paths } from "../system/loop-paths.ts";
import { onSuspension } from "../system/processes/suspension.ts";
import { stopRequest } from "../workspace/stop-request.ts";
import { Halt } from "./halt.ts";
import { outOfTime, stoppedOnRequest } from "./stop.ts";

const POLL_MS = 200;
const POLLS_PER_HEARTBEAT = 5;

const heartbeatFile = (paths: Paths): string => join(paths.vault, "heartbeat");

/** How long a crashed run went on after its last event. */
export function timeLost(paths: Paths, { run }: State): number | undefined {
  const beat = statSync(heartbeatFile(paths), { throwIfNoEntry: false });
  return run && !run.suspended ? beat && Math.max(0, Math.round(beat.mtimeMs - run.clock)) : undefined;
}

function haltNow(paths: Paths, { campaign, run }: State): Halt | undefined {
  const request = stopRequest(paths);
  if (request) return Halt.of(stoppedOnRequest(request));
  if (!campaign || campaign.met || !run || run.suspended) return undefined;
  const { budget } = campaign.terms;
  return campaign.spent.ms + Date.now() - run.clock >= budget.time ? Halt.of(outOfTime(budget)) : undefined;
}

/**
 * Aborts `controller` once the loop is stopped or its time is up, even in the middle of a call, and keeps the time of a
 * suspension out of the budget. Returns the undo.
 */
export function watchForInterrupts(paths: Paths, ledger: Ledger, controller: AbortController): () => void {
  const orAbort = (action: () => void) => (): void => {
    try {
      action();
    } catch (error) {
      controller.abort(error);
    }
  };
  let polls = 0;
  const poll = orAbort(() => {
    if (++polls % POLLS_PER_HEARTBEAT === 0) writeWhole(heartbeatFile(paths), "");
    const halt = haltNow(paths, ledger.state);
    if (halt) controller.abort(halt);
  });
  const timer = setInterval(poll, POLL_MS);
  const release = onSuspension({
    before: orAbort(() => ledger.record({ type: "run-suspended" })),
    after: orAbort(() => ledger.record({ type: "run-continued" })),
  });
  return () => {
    clearInterval(timer);
    release();
  };
}
