// Which of the sessions in a folder works on the goal. Pure.

import type { Activity } from "./transcript.ts";

/** `bystander` has done no work here. `second` has, but another session has the goal. */
export type Standing = "worker" | "bystander" | "second";

export interface Evidence {
  /** Undefined where the agent does not say, so that any session may be the one at work. */
  activity: Activity | undefined;
  /** When the project's changed files were written. Undefined where that cannot be told. */
  changedAt: number[] | undefined;
  /** When another session that is being held was last heard of. */
  rivalHeardAt: number | undefined;
  /** A session that was last heard of before this has given the goal up. */
  lapsedBefore: number;
}

/** A transcript's times and a file's differ a little. */
const SLACK_MS = 250;

const hasWorked = ({ asked, toolRuns }: Activity, changedAt: number[] | undefined): boolean =>
  asked ||
  toolRuns.some(({ from, to }) => changedAt?.some((at) => at >= from - SLACK_MS && at <= to + SLACK_MS) ?? true);

/** For a session that does not have the goal yet. It succeeds one that has been silent since before it began. */
export function standingOf({ activity, changedAt, rivalHeardAt, lapsedBefore }: Evidence): Standing {
  if (activity && !hasWorked(activity, changedAt)) return "bystander";
  const isTaken = rivalHeardAt !== undefined && rivalHeardAt >= Math.max(lapsedBefore, activity?.startedAt ?? 0);
  return isTaken ? "second" : "worker";
}
