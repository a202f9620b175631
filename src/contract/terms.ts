import { formatCommand } from "../system/command.ts";
import { digest } from "../system/hash.ts";
import { gateOf } from "./checks.ts";
import type { Budget, Contract, Criterion, Gate } from "./schema.ts";

export interface CriterionTerms {
  id: string;
  claim: string;
  check?: string;
  observe?: string;
  /** Evidence counts only for the definition that it was made on. */
  definition: string;
  needs: string[];
  risk: number;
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
  const { needs: _needs, risk: _risk, ...judged } = criterion;
  return digest([goal, judged]);
}

export const gateDefinition = (gate: Gate): string => digest(gate);

export const termsOf = ({ hash, goal, criteria, gates, budget }: Contract): Terms => ({
  hash,
  goal,
  criteria: criteria.map((criterion) => ({
    id: criterion.id,
    claim: criterion.claim,
    check: criterion.check && formatCommand(criterion.check),
    observe: criterion.observe && formatCommand(criterion.observe),
    definition: definitionOf(criterion, goal),
    needs: criterion.needs,
    risk: criterion.risk,
  })),
  gates: gates.map((gate) => ({ command: formatCommand(gateOf(gate).check), definition: gateDefinition(gate) })),
  budget,
});
