// The contract as its plans have divided it. Pure.

import { gateOf } from "../../contract/checks.ts";
import { goalCriterion } from "../../contract/goal-criterion.ts";
import type { Contract, Criterion } from "../../contract/schema.ts";
import { criterionFrom } from "../../contract/schema.ts";
import type { Terms } from "../../contract/terms.ts";
import { definitionOf, gateDefinition } from "../../contract/terms.ts";
import type { Part, Plan } from "../../ledger/events.ts";

/** Undefined if the gate that ran its tests is no longer in the contract. */
function criterionFor(
  { gates }: Contract,
  whole: Pick<Criterion, "id" | "rubric" | "risk">,
  part: Part,
): Criterion | undefined {
  const { id, claim, needs, mustPass, failsIf, check } = part;
  const gate = gates.find((one) => gateDefinition(one) === check?.gate);
  if (check?.gate && !gate) return undefined;
  const stated = gate ? gateOf(gate) : { check: check?.command };
  return {
    ...criterionFrom({
      id,
      claim,
      needs,
      mustPass,
      failsIf,
      rubric: whole.rubric,
      risk: whole.risk,
      ...stated,
      ...part.number,
    }),
    planned: { whole: whole.id, oldFailures: check?.oldFailures },
  };
}

/** Only the goal is ever replaced by a part. */
const withoutPlans = ({ criteria, goal }: Contract): Criterion[] =>
  criteria.flatMap((one) => (!one.planned ? one : one.planned.whole === one.id ? goalCriterion(goal) : []));

/** Each criterion that one of `plans` is for, after its parts. A plan for what the contract no longer says is passed over. */
export function withPlans(contract: Contract, plans: Plan[]): Contract {
  if (!contract.toPlan?.length) return contract;
  const byWhole = new Map(plans.map((plan) => [plan.whole, plan]));
  const criteria = withoutPlans(contract).flatMap((whole): Criterion[] => {
    const plan = byWhole.get(whole.id);
    if (plan?.definition !== definitionOf(whole, contract.goal)) return [whole];
    const parts = plan.parts.flatMap((part) => criterionFor(contract, whole, part) ?? []);
    if (parts.length < plan.parts.length) return [whole];
    return parts.some(({ id }) => id === whole.id) ? parts : [...parts, whole];
  });
  return { ...contract, criteria };
}

/** With the parts that a campaign had. Their items are in no contract's file, and may be in no list any more. */
export function withPlannedParts(contract: Contract, terms: Terms, plans: Plan[]): Contract {
  const inForce = new Set(terms.criteria.flatMap(({ id, partOf }) => (partOf ? id : [])));
  const parts = plans.flatMap(({ whole, parts }) => {
    const like = { id: whole, rubric: contract.intake?.rubric ?? "code", risk: 1 };
    return parts.flatMap((part) => (inForce.has(part.id) && criterionFor(contract, like, part)) || []);
  });
  return { ...contract, criteria: [...parts, ...contract.criteria] };
}
