// An installed package has no copy to try a check with, so an edit inside one is left to the checker or a person.
import { listOf } from "../../guard/compare.ts";
import { criterionStates } from "../../ledger/criterion-state.ts";
import type { Proof } from "../../ledger/events.ts";
import type { OpenIteration } from "../../ledger/state.ts";
import { editedPackages } from "../../workspace/ignored/installed.ts";
import { campaignOf, criterionStateOf, type Run } from "../context.ts";
import { ignoredFiles } from "./ignored-work.ts";

function remarkOn(run: Run): string | undefined {
  const { workspace, paths } = run;
  const { madeAt = 0 } = campaignOf(run);
  const notedAt = paths.repository && ignoredFiles(run).notedAt();
  const edited = notedAt ? editedPackages(workspace.git.cwd, workspace.disk.ignored(), notedAt, madeAt) : [];
  if (edited.length === 0) return undefined;
  return `Installed packages were edited in place, and no commit will hold that: ${listOf(edited)}.`;
}

function park({ ledger }: Run, criterion: string, remark: string): void {
  const question = `${remark} Nothing else was changed. Install them anew and say where the fix belongs, or say that it may stay.`;
  ledger.record({ type: "parked", criterion, question, options: [], by: "core" });
}

/** A remark on makers' edits to installed packages. If nothing else can have turned the check green, it parks the criterion. */
export function noticeEditedPackages(run: Run, { criterion, before }: OpenIteration): string | undefined {
  const remark = remarkOn(run);
  const { proof, definition } = criterionStateOf(run, criterion);
  const turned = proof?.green && !before.get(definition)?.green;
  if (remark && turned && campaignOf(run).tree === run.workspace.headTree()) park(run, criterion, remark);
  return remark;
}

/** The same for checks that a run finds green on the tree where they were red `before`, as after an attempt that was set aside. */
export function noticePackagesLeftEdited(run: Run, before: Map<string, Proof>): void {
  const turned = criterionStates(run.ledger.state).filter(({ proof, definition }) => {
    const earlier = before.get(definition);
    return proof?.green && earlier?.green === false && earlier.tree === proof.tree;
  });
  const remark = turned.length > 0 && remarkOn(run);
  if (remark) for (const { id } of turned) park(run, id, remark);
}
