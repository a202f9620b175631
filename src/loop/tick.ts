import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { criterionStates } from "../ledger/criterion-state.ts";
import { planSource } from "../plan/items.ts";
import { campaignOf, Halt, type Run } from "./context.ts";
import { commitBookkeeping } from "./landing/bookkeeping.ts";

/** Ticks the boxes whose work is verified and landed, in a commit of their own that makes no verdict stale. */
export async function tickBoxes(run: Run): Promise<void> {
  const { contract, workspace, ledger } = run;
  const { tree: from } = campaignOf(run);
  if (!contract.intake?.plan || from !== workspace.headTree()) return;
  const met = criterionStates(ledger.state).filter(({ status }) => status === "met");
  const file = resolve(workspace.directory, contract.intake.plan);
  const source = planSource(file);
  const updated = (await import("../plan/checklist.ts")).ticked(source, new Set(met.map(({ id }) => id)));
  if (updated === source) return;

  writeFileSync(file, updated);
  const refusal = await commitBookkeeping(run, `Tick what is done in ${contract.intake.plan}`);
  if (refusal) throw new Halt("needs-human", `The boxes of ${contract.intake.plan} could not be ticked. ${refusal}`);
}
