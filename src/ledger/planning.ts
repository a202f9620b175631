// What a campaign remembers of its plans.

import { type Cost, NO_COST } from "./cost.ts";
import type { Part, Payloads, Plan } from "./events.ts";

/** The planning of the goal, or of one item. */
export interface Planning {
  plan?: Plan;
  /** The planner's latest files and criteria. `isDue` says that nobody has judged them yet. */
  draft?: { parts: Part[]; isDue: boolean };
  /** Why the planner's calls in this round gave no plan. */
  faults: string[];
  /** The planner has had its one call for what the closing review found missing. */
  amended?: boolean;
  /** One of the plan's criteria has had a turn. */
  begun?: boolean;
  /** Of the planner's calls, and of the reviews of its plans. */
  cost: Cost;
}

/** How far a planned criterion with a check has come. */
export interface Progress {
  /** Its tests are in the tree and pass, so it is now like any other criterion. */
  passed: boolean;

  /** The tree that its tests entered, with them, until they land. */
  entered?: string;
  /** The hidden tests that have yet to pass, and those that have. */
  hidden: string[];
  revealed: string[];
  failed?: Payloads["tests-failed"];
  /** The hidden tests that the referee has dropped, and whether it has read them since a person or a stronger maker came. */
  dropped?: string[];
  ruled?: boolean;
  graded?: Payloads["graded"];
}

export interface Plans {
  /** By the id of what is planned. */
  wholes: Map<string, Planning>;
  parts: Map<string, Progress>;
  /** The criterion whose tests are in the tree and do not pass yet. Until they do, other checks are red through no fault of the work. */
  testing?: string;
  /** What the latest draft was for. */
  latest?: string;
}

/** `carried` were met in the campaign before, so their tests are in the tree. */
export const newPlans = (carried: Plan[] = []): Plans => ({
  wholes: new Map(carried.map((plan) => [plan.whole, { plan, faults: [], cost: NO_COST, begun: true }])),
  parts: new Map(),
});

export function planningOf({ wholes }: Plans, whole: string): Planning {
  const planning = wholes.get(whole) ?? { faults: [], cost: NO_COST };
  wholes.set(whole, planning);
  return planning;
}

export const plansIn = (plans: Plans | undefined): Plan[] =>
  [...(plans?.wholes.values() ?? [])].flatMap(({ plan }) => plan ?? []);

export const partOf = (plans: Plans, id: string): Part | undefined =>
  plansIn(plans)
    .flatMap(({ parts }) => parts)
    .findLast((part) => part.id === id);

/** Whether the criterion has tests of a planner's that have not all passed yet. */
export const awaitsTests = ({ parts }: Plans, id: string): boolean => parts.get(id)?.passed === false;

/** Whether the work as it stands passes the criterion's visible tests and fails a hidden one. */
export function failsHiddenTest({ plans, tree }: { plans: Plans; tree: string }, id: string): boolean {
  const failed = plans.parts.get(id)?.failed;
  return failed?.cause === "hidden" && failed.tree === tree;
}

/** Whether what the checker or the core asks about this criterion now may quote hidden tests: a draft that has some is being judged. */
export function judgesHiddenTests({ wholes }: Plans, whole: string): boolean {
  const { draft, amended } = wholes.get(whole) ?? {};
  return !amended && !!draft?.parts.some(({ hidden }) => hidden.length > 0);
}

export const isPlanning = ({ as }: Payloads["call-started"]): boolean => as === "planner" || as === "plan-review";

export const hasBegun = ({ wholes }: Plans, { whole }: Plan): boolean => wholes.get(whole)?.begun === true;
