import { constants } from "node:os";
import { WINDOWS } from "../runtime.ts";
import { echoFilter, ignores, onNpxGone } from "./starter.ts";

/** The exit code by which a shell reports death by `signal`. */
export const exitOfSignal = (signal: NodeJS.Signals): number => 128 + constants.signals[signal];

/** Calls `handler` in place of dying on Ctrl-C, a termination request or a closed terminal. Returns the undo. */
export function onTermination(handler: (signal: NodeJS.Signals) => void): () => void {
  const signals: NodeJS.Signals[] = WINDOWS ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGTERM"];
  if (!WINDOWS && !ignores("SIGHUP")) signals.push("SIGHUP");
  const isEcho = echoFilter(process.env);
  const listeners = signals.map(
    (signal) => [signal, () => isEcho(signal, performance.now()) || handler(signal)] as const,
  );
  const forgetNpx = onNpxGone(() => handler("SIGHUP"));
  for (const [signal, listener] of listeners) process.on(signal, listener);
  return () => {
    forgetNpx();
    for (const [signal, listener] of listeners) process.off(signal, listener);
  };
}
