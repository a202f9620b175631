import { isSettled, type Standing, type Status } from "../ledger/standing.ts";

export type Step = { action: "iterate"; criterion: string } | { action: "verify"; criteria: string[] };

/** What to do next, or undefined if nothing can be done. Pure. */
export function pick(standings: Standing[]): Step | undefined {
  const byRisk = standings.toSorted((a, b) => b.risk - a.risk);
  const first = (wanted: Status): Standing | undefined => byRisk.find(({ status }) => status === wanted);

  // Makers go first, since each change of the tree makes the verdicts so far stale.
  const open = first("open");
  if (open) return { action: "iterate", criterion: open.id };
  const unverified = first("unverified");
  if (unverified) return { action: "verify", criteria: [unverified.id] };
  const stale = standings.filter(({ status }) => status === "stale").map(({ id }) => id);
  const closing = stale.length > 0 && standings.every(({ status }) => isSettled(status));
  return closing ? { action: "verify", criteria: stale } : undefined;
}
