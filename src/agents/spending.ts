// What this run may still spend.
import type { Usage } from "proofloop/sdk";
import type { Ending } from "../ledger/events.ts";
import { campaignOf, Halt, type Run } from "../loop/context.ts";
import { type Spending, spendingLimit } from "../loop/stop.ts";
import { type Allowance, allowanceOf, remainder } from "./cost.ts";

const spendingOf = (run: Run): Spending => ({ ...campaignOf(run), budget: run.contract.budget });

/** Why no agent may be called now, if none may. */
export const limitOf = (run: Run): Ending | undefined => spendingLimit(spendingOf(run));

export function requireBudget(run: Run): void {
  const limit = limitOf(run);
  if (limit) throw new Halt(limit.reason, limit.detail);
}

/** An even share of what is left of the caps, for each of `makers`. */
export const shareOf = (run: Run, makers: number): Allowance => allowanceOf(spendingOf(run), 1 / makers);

/** What the next call may spend. A lane has only its own share, since the others are spending theirs meanwhile. */
export const allowanceFor = (run: Run): Allowance => run.lane?.left ?? shareOf(run, 1);

/** Takes a call that has ended off its lane's share. Returns the cap of which nothing is left to the lane. */
export function chargeLane(run: Run, usage: Usage): keyof Allowance | undefined {
  if (!run.lane) return undefined;
  const left = remainder(run.lane.left, usage, campaignOf(run).meters);
  run.lane.left = left;
  return (["tokens", "usd"] as const).find((cap) => (left[cap] ?? 1) <= 0);
}
