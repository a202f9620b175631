import { type CriterionState, isSettled, type Status } from "../ledger/criterion-state.ts";

export type Step = { action: "iterate"; criterion: string } | { action: "verify"; criteria: string[] };

/** What to do next, or undefined if nothing can be done. Pure. */
export function pick(criteria: CriterionState[]): Step | undefined {
  const byRisk = criteria.toSorted((a, b) => b.risk - a.risk);
  const first = (wanted: Status): CriterionState | undefined => byRisk.find(({ status }) => status === wanted);

  // Makers go first, since each change of the tree makes the verdicts so far stale.
  const open = first("open");
  if (open) return { action: "iterate", criterion: open.id };
  const unverified = first("unverified");
  if (unverified) return { action: "verify", criteria: [unverified.id] };
  const stale = criteria.filter(({ status }) => status === "stale").map(({ id }) => id);
  const closing = stale.length > 0 && criteria.every(({ status }) => isSettled(status));
  return closing ? { action: "verify", criteria: stale } : undefined;
}
