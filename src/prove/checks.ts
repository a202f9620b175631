import { gateOf } from "../contract/checks.ts";
import type { Contract, Criterion } from "../contract/schema.ts";
import { definitionOf, gateDefinition } from "../contract/terms.ts";
import type { Proof } from "../ledger/events.ts";
import type { TestReport } from "../ledger/test-report.ts";
import type { CommandSpec } from "../system/command.ts";

/** A criterion's check, or a gate. */
export interface Check {
  command: CommandSpec;
  definition: string;
  criterion?: Criterion;
  allowMasked?: boolean;
}

/** A proof, with the names of its tests, which the ledger does not keep. */
export interface ReportedProof extends Proof {
  report?: TestReport;
}

/** The criteria's checks, then the gates. */
export function checksOf(contract: Contract): Check[] {
  const criteria = contract.criteria.flatMap((criterion): Check | [] => {
    const { check: command, allowMasked } = criterion;
    return command ? { command, definition: definitionOf(criterion, contract.goal), criterion, allowMasked } : [];
  });
  const gates = contract.gates.map((gate): Check => {
    const { check, allowMasked } = gateOf(gate);
    return { command: check, definition: gateDefinition(gate), allowMasked };
  });
  return [...criteria, ...gates];
}
