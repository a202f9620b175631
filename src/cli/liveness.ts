import { readActivity } from "../agents/activity.ts";
import type { State } from "../ledger/state.ts";
import type { Paths } from "../system/loop-paths.ts";
import type { Liveness } from "../views/status.ts";
import { isRunning } from "../workspace/run-lock.ts";
import { stopRequest } from "../workspace/stop-request.ts";

export function livenessOf(paths: Paths, state: State): Liveness {
  const running = state.run !== undefined && isRunning(paths);
  return { running, stopRequest: stopRequest(paths), activity: running ? readActivity(paths, state) : undefined };
}
