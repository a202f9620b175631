// An installed package has no copy to try a check with, so an edit inside one is left to the checker or a person.
import { listOf } from "../guard/compare.ts";
import type { OpenIteration } from "../ledger/state.ts";
import { editedPackages } from "../workspace/installed.ts";
import { campaignOf, type Run, standingOf } from "./context.ts";
import { ignoredFiles } from "./ignored-work.ts";

/** A remark on makers' edits to installed packages. If nothing else can have turned the check green, it parks the criterion. */
export function noticeEditedPackages(run: Run, { criterion, before }: OpenIteration): string | undefined {
  const { workspace, places, ledger } = run;
  const { madeAt = 0, tree } = campaignOf(run);
  const notedAt = places.repository && ignoredFiles(run).notedAt();
  const edited = notedAt ? editedPackages(workspace.git.cwd, workspace.trees.ignored(), notedAt, madeAt) : [];
  if (edited.length === 0) return undefined;
  const remark = `Installed packages were edited in place, and no commit will hold that: ${listOf(edited)}.`;
  const { proof, definition } = standingOf(run, criterion);
  if (proof?.green && !before.get(definition)?.green && tree === workspace.headTree()) {
    const question = `${remark} Nothing else was changed. Install them anew and say where the fix belongs, or say that it may stay.`;
    ledger.record({ type: "parked", criterion, question, options: [], by: "core" });
  }
  return remark;
}
