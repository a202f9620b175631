// What `audit` and `merge` run again.

import type { Contract, Criterion } from "../../contract/schema.ts";
import { definitionOf, gateDefinition } from "../../contract/terms.ts";
import { providedByName } from "../../host/registry.ts";
import { plansIn } from "../../ledger/planning.ts";
import type { Campaign } from "../../ledger/state.ts";
import { withPlannedParts } from "../../plan/planning/criteria.ts";
import { Refusal } from "../../system/errors.ts";
import type { ResolvedPlugins } from "../preflight.ts";

/** The contract cut down to what the campaign proved. A check that has changed since would prove something else. */
export function asProven(written: Contract, { terms, binding, plans }: Campaign, advice: string): Contract {
  const contract = withPlannedParts(written, terms, plansIn(plans));
  const now = new Map(contract.criteria.map((criterion) => [definitionOf(criterion, contract.goal), criterion]));
  const gates = contract.gates.filter((gate) => binding.has(gateDefinition(gate)));
  const lost = [
    ...terms.criteria
      .filter(({ check, measure, definition }) => (check || measure) && !now.has(definition))
      .map(({ id }) => `the criterion "${id}"`),
    ...terms.gates
      .filter(({ definition }) => binding.has(definition) && !gates.some((gate) => gateDefinition(gate) === definition))
      .map(({ command }) => `the gate \`${command}\``),
  ];
  if (lost.length > 0) {
    throw new Refusal(
      `The contract has changed since the last run, and no longer states ${lost.join(", ")} as proven.`,
      `Give the earlier contract with --contract. ${advice}`,
    );
  }
  const criteria = terms.criteria.flatMap(({ definition }): Criterion | [] => now.get(definition) ?? []);
  return { ...contract, criteria, gates };
}

/** A reviewer need not have the campaign's agents, so the adapter that is always there stands in. */
export async function withoutAgents(): Promise<ResolvedPlugins> {
  const { member: idle } = await providedByName("agents", "command");
  return { adapters: { maker: idle, checker: idle }, rubrics: [], plugins: [] };
}
