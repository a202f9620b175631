// `status --watch`: follows a run from another process, through its ledger.
import { setTimeout as sleep } from "node:timers/promises";
import { Follower } from "../../ledger/follow.ts";
import type { State } from "../../ledger/state.ts";
import type { Paths } from "../../system/loop-paths.ts";
import { exitOfSignal, onTermination } from "../../system/processes/termination.ts";
import { isRunning } from "../../workspace/run-lock.ts";
import { jsonAudience, textAudience } from "./audience.ts";

export interface WatchOptions {
  json?: boolean;
  /** Waits for a run, even if an earlier one has ended. */
  next?: boolean;
  /** The contract, if it was named. */
  contract?: string;
}

const POLL_MS = 100;
/** Lets `proofloop run & proofloop status --watch` find the new run, and not the end of the one before. */
const GRACE_MS = 1500;

const hasRun = ({ run, ending, refusal, campaign }: State): boolean => !!(run ?? ending ?? refusal ?? campaign);
/** An interactive agent's run has no process between the agent's turns. */
const isPaused = ({ run, ending, refusal, campaign }: State): boolean =>
  !run && !ending && !refusal && !!campaign?.open;

/** Returns when the run has ended, or at once if none is to be expected. The exit code is that of the watch itself. */
export async function watch(paths: Paths, { json, next, contract }: WatchOptions): Promise<number> {
  const follower = new Follower(paths);
  for (const _event of follower.news());
  const { state } = follower;
  let live = state.run !== undefined && isRunning(paths);
  const patient = next || !hasRun(state) || isPaused(state);
  const deadline = Date.now() + GRACE_MS;

  const source = { state: () => follower.state, paths: () => paths };
  const audience = json ? jsonAudience(source) : await textAudience(source, contract);
  let signalled: NodeJS.Signals | undefined;
  using held = new DisposableStack();
  held.defer(audience.close);
  held.defer(onTermination((signal) => (signalled = signal)));
  if (live || patient) audience.begin(live);

  while (!signalled && !process.stdout.destroyed) {
    // The lock is looked at first. So if it was free, the ledger has all that its holder wrote.
    const expected = live || (!patient && Date.now() > deadline);
    let gone = expected && !isRunning(paths);
    for (const event of follower.news()) {
      audience.event(event);
      if (event.type === "run-ended") return 0;
      if (event.type === "run-refused") return audience.end();
      if (event.type === "run-started") [live, gone] = [true, false];
      if (event.type === "run-paused") [live, gone] = [false, false];
    }
    if (gone && !isPaused(follower.state)) return audience.end();
    if (live) audience.tick();
    await sleep(POLL_MS);
  }
  audience.leave(live);
  return signalled ? exitOfSignal(signalled) : 0;
}
