import { type CriterionState, isSettled, type Status } from "../ledger/criterion-state.ts";

export type Step = { action: "iterate"; criterion: string } | { action: "verify"; criteria: string[] };

/** What to do next, or undefined if nothing can be done. `owner` is the criterion whose work has not landed. Pure. */
export function pick(criteria: CriterionState[], owner?: string): Step | undefined {
  // Green work would be shelved for any other step, though it only lacks its verdict.
  const green = criteria.find(({ id, status }) => id === owner && (status === "unverified" || status === "stale"));
  if (green) return { action: "verify", criteria: [green.id] };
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
