// What the loop does when an agent cannot work: wait, or hand over to a person.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { AgentFailure, Role } from "proofloop/sdk";
import { campaignOf, Halt, type Run } from "../loop/context.ts";
import { formatDuration } from "../system/duration.ts";
import { readTextIfPresent } from "../system/files.ts";
import { oneLine } from "../system/text.ts";
import { callAgent } from "./call.ts";
import type { Call } from "./process.ts";
import { limitOf, requireBudget } from "./spending.ts";

const FIRST_BACK_OFF_MS = 30_000;
const LONGEST_BACK_OFF_MS = 15 * 60_000;
/** Clocks disagree, and a call at the very moment of a reset is often still refused. */
const MARGIN_MS = 1000;
const TROUBLED_CALLS = 2;

const passes = (failure: AgentFailure | undefined): failure is AgentFailure =>
  failure?.kind === "rate-limit" || failure?.kind === "outage";

/** How long to wait after `tries` earlier waits. Pure. */
export const waitFor = ({ resetsAt }: AgentFailure, tries: number, now: number): number =>
  resetsAt !== undefined && resetsAt > now
    ? resetsAt - now + MARGIN_MS
    : Math.min(FIRST_BACK_OFF_MS * 2 ** tries, LONGEST_BACK_OFF_MS);

/** Calls an agent, and again after a rate limit or an outage, for as long as `budget.wait` allows. */
export async function callPatiently(run: Run, role: Role, criterion: string, prompt: string): Promise<Call> {
  let touchedLedger = false;
  for (let tries = 0, waited = 0; ; tries++) {
    const latest = await callAgent(run, role, criterion, prompt);
    touchedLedger ||= latest.touchedLedger;
    const [call, { failure }] = [{ ...latest, touchedLedger }, latest];
    if (!passes(failure) || call.cutBy || limitOf(run)) return call;
    const ms = waitFor(failure, tries, Date.now());
    waited += ms;
    if (waited > run.contract.budget.wait || run.signal.aborted) return call;
    run.ledger.record({ type: "waiting", role, cause: failure.kind, until: new Date(Date.now() + ms).toISOString() });
    await sleep(ms, undefined, { signal: run.signal }).catch(() => {});
    if (run.signal.aborted) return call;
  }
}

/** Ends the run if the limit or outage outlasted all waiting. */
export function requireAvailable(run: Run, role: Role, { failure }: Call): void {
  if (!passes(failure)) return;
  run.signal.throwIfAborted();
  requireBudget(run);
  const reset =
    failure.resetsAt && failure.resetsAt < 8e15 ? ` It ends at ${new Date(failure.resetsAt).toISOString()}.` : "";
  const wait = formatDuration(run.contract.budget.wait);
  throw new Halt(
    "needs-human",
    `The ${role}'s ${failure.kind} outlasts the ${wait} of budget.wait: ${failure.message}${reset}`,
  );
}

/** Ends the run if the maker has failed, or been denied a permission, twice in a row without changing anything. */
export function requireProgress(run: Run, { failure, code }: Call): void {
  const { trouble } = campaignOf(run);
  if (trouble.calls < TROUBLED_CALLS) return;
  const log = join(run.paths.home, trouble.log);
  const said = failure?.message ?? readTextIfPresent(log)?.trim().slice(-300) ?? "";
  const what = failure?.kind === "permission" ? "was denied a permission" : `exited ${code}`;
  throw new Halt(
    "needs-human",
    `The maker ${what} and changed nothing, ${trouble.calls} times in a row: ${oneLine(said, 300)}\nIts output is in ${log}`,
  );
}
