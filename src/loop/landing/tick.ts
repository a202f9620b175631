// Brings the landed plan into line with the verdicts, where no commit of work has done so.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { CriterionState } from "../../ledger/criterion-state.ts";
import { criterionStates } from "../../ledger/criterion-state.ts";
import { planFile, planPath, planSource, sourceIn, withMarks } from "../../plan/items.ts";
import { Halt } from "../halt.ts";
import { campaignOf } from "../journal.ts";
import { commitBookkeeping } from "./bookkeeping.ts";
import type { Lander } from "./publish.ts";

/** The boxes to tick, and to open again because the checker no longer passes their work. Pure. */
const marksOf = (criteria: CriterionState[]): Map<string, boolean> =>
  new Map(
    criteria
      .filter(({ status, verdict }) => status === "met" || (verdict && verdict.verdict !== "pass"))
      .map(({ id, status }) => [id, status === "met"]),
  );

/** Makes a commit of its own, which leaves every verdict standing. */
export async function tickBoxes(lander: Lander): Promise<void> {
  const { contract, journal, branch, folder, inPlace } = lander;
  const [file, { tree }] = [planFile(contract), campaignOf(journal)];
  if (!file || tree !== branch.headTree()) return;
  const marks = marksOf(criterionStates(journal.ledger.state));
  const [path, committed] = [planPath(contract, branch.git), sourceIn({ git: branch.git, tree }, file)];
  // No commit holds a plan that git ignores, so only a run that works in place ticks it.
  const source = committed ?? (inPlace && planSource(file));
  if (!source) return;
  const text = await withMarks(source, marks, inPlace ? undefined : file);
  if (text === source) return;
  if (!path || committed === undefined) return writeFileSync(file, text);
  const refusal = await commitBookkeeping(lander, `Mark what is done and what is not in ${path}`, async () =>
    writeFileSync(join(folder.root, path), text),
  );
  if (refusal) throw new Halt("needs-human", `The boxes of ${path} could not be brought up to date. ${refusal}`);
}
