import type { AgentAdapter, Role, Rubric } from "proofloop/sdk";
import type { Allowance } from "../agents/cost.ts";
import type { PinnedContract } from "../contract/pinned-contract.ts";
import type { Contract, Criterion } from "../contract/schema.ts";
import { type CriterionState, criterionStates } from "../ledger/criterion-state.ts";
import type { Ending, Reason } from "../ledger/events.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Campaign } from "../ledger/state.ts";
import type { Paths } from "../system/loop-paths.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** What every step of the loop works with. All that changes is in the ledger. */
export interface Run {
  contract: Contract;
  pinnedContract: Pick<PinnedContract, "isIntact" | "putBack">;
  paths: Paths;
  workspace: Workspace;
  ledger: Ledger;
  adapters: Record<Role, AgentAdapter>;
  fallbacks?: Partial<Record<Role, AgentAdapter>>;
  rubrics: Map<string, Rubric>;
  /** Set for a maker in a crew: its iteration, and what is left of its share of the caps. */
  lane?: { iteration: number; left: Allowance };
  /** Aborts, with a `Halt`, when the run must end now. */
  signal: AbortSignal;
  /** Nothing lands. */
  trial?: boolean;
}

/** Ends the run from inside a step. */
export class Halt extends Error {
  readonly ending: Ending;

  constructor(reason: Reason, detail: string, awaits?: Ending["awaits"]) {
    super(detail);
    this.ending = { reason, detail, awaits };
  }

  static of({ reason, detail, awaits }: Ending): Halt {
    return new Halt(reason, detail, awaits);
  }
}

function required<Value>(value: Value | undefined, what: string): Value {
  if (value === undefined) throw new Error(`The run has no ${what}.`);
  return value;
}

export const campaignOf = (run: Run): Campaign => required(run.ledger.state.campaign, "campaign");

export const criterionOf = (run: Run, id: string): Criterion =>
  required(
    run.contract.criteria.find((criterion) => criterion.id === id),
    `criterion "${id}"`,
  );

export const criterionStateOf = (run: Run, id: string): CriterionState =>
  required(
    criterionStates(run.ledger.state).find((criterionState) => criterionState.id === id),
    `criterion "${id}"`,
  );

/** A new log's path in the loop's home, numbered like the event that comes next. */
export const logName = (run: Run, subject: string): string =>
  `logs/${String(run.ledger.state.events + 1).padStart(5, "0")}-${subject}.log`;
