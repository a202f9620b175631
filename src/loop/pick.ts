import { type CriterionState, isSettled, type Status } from "../ledger/criterion-state.ts";

export type Step = { action: "iterate"; criterion: string } | { action: "verify"; criteria: string[] };

/** The most criteria that one call of the checker judges. */
const JUDGED_TOGETHER = 20;

/** What to do next, or undefined if nothing can be done. `owner` is the criterion whose work has not landed. Pure. */
export function pick(criteria: CriterionState[], owner?: string): Step | undefined {
  // Green work would be shelved for any other step, though it only lacks its verdict.
  const green = criteria.find(({ id, status }) => id === owner && (status === "unverified" || status === "stale"));
  if (green) return { action: "verify", criteria: [green.id] };
  const byRisk = criteria.toSorted((a, b) => b.risk - a.risk);
  const first = (wanted: Status): CriterionState | undefined => byRisk.find(({ status }) => status === wanted);

  // Makers go first, since each change of the tree makes the verdicts so far stale.
  // Work that is under way comes first, since another turn would shelve it.
  const open = criteria.find(({ id, status }) => id === owner && status === "open") ?? first("open");
  // An item whose parts are done is not kept waiting for all the others.
  const whole = criteria.find(({ parts, status }) => parts && status === "unverified");
  if (open && whole && open.id !== owner) return { action: "verify", criteria: [whole.id] };
  if (open) return { action: "iterate", criterion: open.id };
  const among = (wanted: Status): string[] => criteria.flatMap(({ id, status }) => (status === wanted ? id : []));
  // Stale verdicts are renewed only once nothing else can change the tree.
  const isClosing = criteria.every(({ status }) => isSettled(status) || status === "unverified");
  const ids = [...among("unverified"), ...(isClosing ? among("stale") : [])].slice(0, JUDGED_TOGETHER);
  return ids.length > 0 ? { action: "verify", criteria: ids } : undefined;
}

/** The criteria whose verdicts a later commit has made stale. `landed` is the branch's tree. Pure. */
export const staleOn = (criteria: CriterionState[], landed: string): string[] =>
  criteria
    .flatMap(({ id, status, verdict }) => (status === "stale" && verdict?.tree !== landed ? id : []))
    .slice(0, JUDGED_TOGETHER);
