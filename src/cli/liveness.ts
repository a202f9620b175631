import type { State } from "../ledger/state.ts";
import { readActivity } from "../loop/activity.ts";
import type { Places } from "../system/places.ts";
import type { Liveness } from "../views/status.ts";
import { isRunning } from "../workspace/run-lock.ts";
import { stopRequest } from "../workspace/stop-request.ts";

export function livenessOf(places: Places, state: State): Liveness {
  const running = state.run !== undefined && isRunning(places);
  return { running, stopRequest: stopRequest(places), activity: running ? readActivity(places, state) : undefined };
}
