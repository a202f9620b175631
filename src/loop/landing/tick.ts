import { writeFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { criterionStates } from "../../ledger/criterion-state.ts";
import { planSource, sourceIn } from "../../plan/items.ts";
import { truePath } from "../../system/paths.ts";
import { Halt } from "../halt.ts";
import { campaignOf } from "../journal.ts";
import { commitBookkeeping } from "./bookkeeping.ts";
import type { Lander } from "./publish.ts";

/** Ticks the boxes whose work is verified and landed, in a commit of their own that makes no verdict stale. */
export async function tickBoxes(lander: Lander): Promise<void> {
  const { contract, journal, branch, inPlace } = lander;
  const [plan, { tree }] = [contract.intake?.plan, campaignOf(journal)];
  if (!plan || tree !== branch.headTree()) return;
  const met = new Set(criterionStates(journal.ledger.state).flatMap(({ id, status }) => (status === "met" ? id : [])));
  const { ticked } = await import("../../plan/checklist.ts");
  const tick = (file: string): void => {
    const source = planSource(file);
    if (ticked(source, met) !== source) writeFileSync(file, ticked(source, met));
  };
  const file = resolve(journal.paths.project, plan);
  const committed = sourceIn({ git: branch.git, tree }, file);
  // No commit holds a plan that git ignores, so only a run that works in place ticks it.
  if (committed === undefined) return inPlace && tick(file);
  if (ticked(committed, met) === committed) return;
  const refusal = await commitBookkeeping(lander, `Tick what is done in ${plan}`, async (directory) =>
    tick(resolve(directory, relative(journal.paths.project, truePath(file)))),
  );
  if (refusal) throw new Halt("needs-human", `The boxes of ${plan} could not be ticked. ${refusal}`);
}
