import { formatCommand } from "../system/command.ts";
import { digest } from "../system/hash.ts";
import { gateOf } from "./checks.ts";
import { type MeasureTerms, measureTerms } from "./measure.ts";
import type { Budget, Contract, Criterion, Gate } from "./schema.ts";

export interface CriterionTerms {
  id: string;
  claim: string;
  check?: string;
  measure?: MeasureTerms;
  observe?: string;
  /** Evidence counts only for the definition that it was made on. */
  definition: string;
  needs: string[];
  risk: number;
  /** A planner is to divide it. Once it has, `parts` are the ids of the criteria that it wrote, which `needs` has too. */
  toPlan?: true;
  parts?: string[];
  /** The criterion that a planner wrote it for. */
  partOf?: string;
}

/** What the ledger keeps of a contract: enough to tell where a campaign stands without the file. */
export interface Terms {
  hash: string;
  goal: string;
  criteria: CriterionTerms[];
  gates: { command: string; definition: string }[];
  budget: Budget;
}

/** Names all that decides whether a criterion is met. The order of work is not part of it. */
export function definitionOf(criterion: Criterion, goal: string): string {
  const { needs: _needs, risk: _risk, planned: _planned, ...judged } = criterion;
  return digest([goal, judged]);
}

export const gateDefinition = (gate: Gate): string => digest(gate);

function planningTerms(
  { id, needs, planned }: Criterion,
  { criteria, toPlan }: Pick<Contract, "criteria" | "toPlan">,
): Partial<CriterionTerms> {
  if (planned) return { partOf: planned.whole };
  if (!toPlan?.includes(id)) return {};
  const parts = criteria.flatMap((other) => (other.planned?.whole === id ? other.id : []));
  return parts.length > 0 ? { toPlan: true, parts, needs: [...needs, ...parts] } : { toPlan: true };
}

export const termsOf = ({ hash, goal, criteria, gates, budget, toPlan }: Contract): Terms => ({
  hash,
  goal,
  criteria: criteria.map((criterion) => ({
    id: criterion.id,
    claim: criterion.claim,
    check: criterion.check && formatCommand(criterion.check),
    measure: measureTerms(criterion),
    observe: criterion.observe && formatCommand(criterion.observe),
    definition: definitionOf(criterion, goal),
    needs: criterion.needs,
    risk: criterion.risk,
    ...planningTerms(criterion, { criteria, toPlan }),
  })),
  gates: gates.map((gate) => ({ command: formatCommand(gateOf(gate).check), definition: gateDefinition(gate) })),
  budget,
});
