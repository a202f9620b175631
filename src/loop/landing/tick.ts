// Brings the landed plan into line with the verdicts, where no commit of work has done so.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { CriterionState } from "../../ledger/criterion-state.ts";
import { criterionStates } from "../../ledger/criterion-state.ts";
import type { Marks } from "../../plan/lists/marks.ts";
import { planFile, planPath, planSource, sourceIn, withMarks } from "../../plan/plan-file.ts";
import { Halt } from "../halt.ts";
import { campaignOf } from "../journal.ts";
import { commitBookkeeping } from "./bookkeeping.ts";
import type { Lander } from "./publish.ts";

/** The items to mark as done, and to open again because the checker no longer passes their work. Pure. */
const marksOf = (criteria: CriterionState[]): Marks =>
  new Map(
    criteria
      .filter(({ status, verdict }) => status === "met" || (verdict && verdict.verdict !== "pass"))
      .map(({ id, status, claim }) => [id, status === "met" && claim]),
  );

/** Makes a commit of its own, which leaves every verdict standing. */
export async function tickBoxes(lander: Lander): Promise<void> {
  const { contract, journal, branch, folder, inPlace } = lander;
  const [file, { tree, baseline }] = [planFile(contract), campaignOf(journal)];
  if (!file || tree !== branch.headTree()) return;
  const marks = marksOf(criterionStates(journal.ledger.state));
  const { git } = branch;
  const [path, committed] = [planPath(contract, git), sourceIn(contract, { git, tree })];
  // No commit holds a plan that git ignores, so only a run that works in place ticks it.
  const source = committed ?? (inPlace && planSource(contract));
  if (!source) return;
  const text = await withMarks(contract, source, marks, {
    branch: inPlace ? undefined : { git, head: branch.head() },
    original: [...marks.values()].includes(false) ? sourceIn(contract, { git, tree: baseline.tree }) : undefined,
  });
  if (text === source) return;
  if (!path || committed === undefined) return writeFileSync(file, text);
  const refusal = await commitBookkeeping(lander, `Mark what is done and what is not in ${path}`, async () =>
    writeFileSync(join(folder.root, path), text),
  );
  if (refusal) throw new Halt("needs-human", `The marks in ${path} could not be brought up to date. ${refusal}`);
}
