// How an iteration ended, in the words that the next maker gets. Pure.

import { violationsText } from "../guard/violation-text.ts";
import type { Entry, Failure, Outcome, Payloads } from "../ledger/events.ts";
import type { OpenIteration } from "../ledger/state.ts";
import { fingerprintOf } from "../prove/noise/noise.ts";
import { digest } from "../system/hash.ts";
import { clip } from "../system/text.ts";
import type { Proved, Rejection } from "./assess/assess.ts";

export type Result = { outcome: Outcome } & Partial<Failure>;

export const failure = (outcome: Outcome, summary: string): Result => ({
  outcome,
  summary,
  fingerprint: fingerprintOf(summary),
});

export function rejectionText(rejection: Rejection): string {
  if (rejection.kind === "violation") return violationsText(rejection.violations);
  if (rejection.kind === "unkept") return rejection.summary;
  if (rejection.kind === "uninstallable")
    return `A fresh copy cannot be set up with it: \`${rejection.failure.command}\` exited ${rejection.failure.exit}.`;
  const { green = [], red = [] } = Object.groupBy(rejection.broken, ({ regression }) => (regression ? "red" : "green"));
  const broke =
    green.length > 0 ? [`it broke ${green.map(({ command }) => `\`${command}\``).join(", ")}, which was green.`] : [];
  return `Drift: ${[...broke, ...red.map(({ command, regression }) => `\`${command}\` was red already, and has become worse. ${regression}`)].join(" ")}`;
}

export function rejected(rejection: Rejection): Result {
  const text = rejectionText(rejection);
  if (rejection.kind === "unkept") return failure(rejection.cause, clip(text, 4000));
  if (rejection.kind === "violation") return failure("violation", `The attempt was set aside.\n${text}`);
  if (rejection.kind === "uninstallable")
    return failure("drift", clip(`The attempt was set aside. ${text}\n${rejection.failure.excerpt}`, 4000));
  const summary = clip(`The attempt was set aside. ${text}\n${rejection.broken[0]?.excerpt}`, 4000);
  const log = rejection.broken.find(({ problem }) => problem !== "holdout")?.log;
  return {
    outcome: "drift",
    summary,
    log,
    fingerprint: digest(rejection.broken.map(({ fingerprint }) => fingerprint)),
  };
}

export function red({ changed, files }: Payloads["attempt"], { proof }: Proved): Result {
  const change = changed ? `after changes to ${clip(files.join(", "), 500)}` : "and nothing had been changed";
  return {
    outcome: "red",
    summary: `The check was red ${change}.`,
    fingerprint: proof?.fingerprint,
    figures: proof?.figures,
  };
}

/** The events that end an iteration. A maker's question parks its criterion, whatever became of the attempt. */
export function endingEntries({ iteration, criterion, attempt, setAside }: OpenIteration, result: Result): Entry[] {
  const blocked = attempt?.blocked;
  const stayed = !setAside && !["violation", "drift", "interrupted"].includes(result.outcome);
  const ended: Entry = {
    type: "iteration-ended",
    iteration,
    criterion,
    ...(blocked && stayed ? { outcome: "parked" } : result),
  };
  return blocked ? [{ type: "parked", criterion, ...blocked }, ended] : [ended];
}
