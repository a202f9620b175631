import type { CriterionTerms } from "../contract/terms.ts";
import type { Proof, Question, Verdict } from "./events.ts";
import { awaitsTests } from "./planning.ts";
import { gainsOf } from "./series.ts";
import { type Campaign, type History, historyOf, type State } from "./state.ts";

export type Status =
  /** Proven and verified on the current tree. */
  | "met"
  /** Green, and verified on an earlier tree. */
  | "stale"
  /** Proven, and waiting for the checker. */
  | "unverified"
  /** Waiting for the maker. */
  | "open"
  /** It needs a criterion that is not met. */
  | "waiting"
  | "stalled"
  | "parked";

export interface CriterionState extends CriterionTerms {
  status: Status;
  /** The proof of the current tree, if it has one. */
  proof?: Proof;
  /** The latest verdict on this definition, on whichever tree. */
  verdict?: Verdict;
  history: History;
}

export const isSettled = (status: Status): boolean => status === "met" || status === "stale";

export function proofOf(campaign: Campaign, definition: string): Proof | undefined {
  const proof = campaign.proofs.get(definition);
  return proof?.tree === campaign.tree ? proof : undefined;
}

/** Whether the verdict is about things as they are now. */
export const isFresh = (
  { verdict, history }: Pick<CriterionState, "verdict" | "history">,
  campaign: Campaign,
): boolean =>
  verdict?.tree === campaign.tree &&
  verdict.observation === history.observed?.latest &&
  !history.doubted?.findings.length;

/** Whether the planner has the next word on an open criterion: it has no plan, or its review has found the first one short. */
export function wantsPlan(
  { id, toPlan, parts, verdict, history }: Omit<CriterionState, "status">,
  campaign: Campaign,
): boolean {
  if (!toPlan) return false;
  const { plan, draft, amended } = campaign.plans.wholes.get(id) ?? {};
  // Attempts that followed a plan were for what the contract no longer says.
  if (!parts) return history.attempts === 0 || !!(plan ?? draft);
  return verdict?.verdict === "fail" && !amended;
}

/** A figure without a target is as good as it gets once it has gained and further attempts bring nothing. */
const mayImprove = ({ measure, history }: Omit<CriterionState, "status">, { terms }: Campaign): boolean =>
  !!measure &&
  !measure.aim.target &&
  (gainsOf(history.series).length === 0 || history.repeatedFailures < terms.budget.stall);

function statusOf(criterion: Omit<CriterionState, "status">, campaign: Campaign): Status {
  const { id, check, measure, definition, parts, proof, verdict, history } = criterion;
  if (history.parked) return "parked";
  if (history.unheard || (!parts && wantsPlan(criterion, campaign))) return "open";
  const underWay = campaign.open?.criterion === id && campaign.open.attempt !== undefined;
  const attempted = underWay || (!history.shelved && (history.attempts > 0 || verdict !== undefined || !!parts));
  // Work that no command can judge has nothing to show the checker until a maker has been at it.
  const hasCommand = (check ?? measure) !== undefined;
  const green = hasCommand
    ? campaign.proofs.get(definition)?.green === true &&
      !awaitsTests(campaign.plans, id) &&
      !mayImprove(criterion, campaign)
    : attempted;
  // A check that has not run on this tree is taken to be as it last was, but meets nothing until it has.
  const fresh = isFresh({ verdict, history }, campaign) && (!hasCommand || proof !== undefined);
  const refused = campaign.landRefused?.tree === campaign.tree;
  if (green && verdict?.verdict === "pass" && !(fresh && refused)) return fresh ? "met" : "stale";
  if (green && !fresh) return "unverified";
  return history.repeatedFailures >= campaign.terms.budget.stall ? "stalled" : "open";
}

/** Where each criterion stands, in the contract's order. */
export function criterionStates({ campaign, verdicts }: State): CriterionState[] {
  if (!campaign) return [];
  const own = campaign.terms.criteria.map((terms): CriterionState => {
    const latest = verdicts.get(terms.id);
    const facts = {
      ...terms,
      proof: proofOf(campaign, terms.definition),
      verdict: latest?.definition === terms.definition ? latest : undefined,
      history: historyOf(campaign, terms.id),
    };
    return { ...facts, status: statusOf(facts, campaign) };
  });
  const settled = new Set(own.filter(({ status }) => isSettled(status)).map(({ id }) => id));
  const mustWait = ({ status, needs }: CriterionState): boolean =>
    (status === "open" || status === "unverified") && !needs.every((need) => settled.has(need));
  return own.map((criterionState) =>
    mustWait(criterionState) ? { ...criterionState, status: "waiting" } : criterionState,
  );
}

/** The gates that have been green in this campaign and are red on the current tree, though it has no planned test that fails. */
export const brokenGates = (campaign: Campaign): string[] =>
  campaign.terms.gates
    .filter(({ definition }) => campaign.binding.has(definition) && !proofOf(campaign, definition)?.green)
    .filter(() => !campaign.plans.testing)
    .map(({ command }) => command);

export type Parked = Question & { criterion: string };

export const parkedAmong = (criteria: CriterionState[]): Parked[] =>
  criteria.flatMap(({ id, history }) => (history.parked ? [{ criterion: id, ...history.parked }] : []));

/** The gates that are still red and whose tests cannot be read, so that a new failure in them would go unseen. */
export const blindGates = (campaign: Campaign): string[] =>
  campaign.terms.gates.flatMap(({ command, definition }) => {
    const proof = campaign.proofs.get(definition);
    return proof && !proof.green && !proof.tests && !campaign.binding.has(definition) ? command : [];
  });
