import type { State } from "../ledger/state.ts";
import type { Places } from "../system/places.ts";
import type { Liveness } from "../views/status.ts";
import { isRunning } from "../workspace/run-lock.ts";
import { stopRequest } from "../workspace/stop-request.ts";

export const livenessOf = (places: Places, state: State): Liveness => ({
  running: state.run !== undefined && isRunning(places),
  stopRequest: stopRequest(places),
});
