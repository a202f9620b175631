// What the loop does when an agent cannot work: wait, or hand over to a person. Pure.

import type { AgentFailure, Role } from "proofloop/sdk";
import type { Call } from "../../agents/process.ts";
import type { Ending } from "../../ledger/events.ts";
import { formatDuration } from "../../system/duration.ts";
import { oneLine } from "../../system/text.ts";

const FIRST_BACK_OFF_MS = 30_000;
const LONGEST_BACK_OFF_MS = 15 * 60_000;
/** Clocks disagree, and a call at the very moment of a reset is often still refused. */
const MARGIN_MS = 1000;
export const TROUBLED_CALLS = 2;

export const passes = (failure: AgentFailure | undefined): failure is AgentFailure =>
  failure?.kind === "rate-limit" || failure?.kind === "outage";

/** How long to wait after `tries` earlier waits. */
export const waitFor = ({ resetsAt }: AgentFailure, tries: number, now: number): number =>
  resetsAt !== undefined && resetsAt > now
    ? resetsAt - now + MARGIN_MS
    : Math.min(FIRST_BACK_OFF_MS * 2 ** tries, LONGEST_BACK_OFF_MS);

const needsHuman = (detail: string): Ending => ({ reason: "needs-human", detail });

/** Why calling the agent again is useless, if it is. */
export function brokenAgent(role: Role | "planner", { ended, failure, cutBy, adapterBroke }: Call): Ending | undefined {
  if (ended === "missing") return needsHuman(`The ${role}'s program can no longer be started.`);
  if (adapterBroke) return needsHuman(`${failure?.message}\nMend its plugin, or name another ${role}.`);
  if (cutBy) return { reason: "budget", detail: `budget.${cutBy} was used up during the ${role}'s call.` };
  const isRefused = failure?.kind === "authentication" || failure?.kind === "billing" || failure?.kind === "setup";
  return isRefused ? needsHuman(`The ${role} cannot work (${failure.kind}): ${failure.message}`) : undefined;
}

export function outlastedWait(
  role: Role | "planner",
  { kind, message, resetsAt }: AgentFailure,
  waitMs: number,
): Ending {
  const reset = resetsAt && resetsAt < 8e15 ? ` It ends at ${new Date(resetsAt).toISOString()}.` : "";
  return needsHuman(`The ${role}'s ${kind} outlasts the ${formatDuration(waitMs)} of budget.wait: ${message}${reset}`);
}

/** For a maker that has failed, or been denied a permission, `times` in a row without changing anything. */
export function troubledMaker({ failure, code }: Call, times: number, log: { file: string; text: string }): Ending {
  const what = failure?.kind === "permission" ? "was denied a permission" : `exited ${code}`;
  const said = oneLine(failure?.message ?? log.text.trim().slice(-300), 300);
  return needsHuman(
    `The maker ${what} and changed nothing, ${times} times in a row: ${said}\nIts output is in ${log.file}`,
  );
}
