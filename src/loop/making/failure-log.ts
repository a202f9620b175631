// The whole output of the check that a maker is to mend, at a path within its own folder.

import { join, relative } from "node:path";
import type { CriterionState } from "../../ledger/criterion-state.ts";
import { readTextIfPresent, withSlashes, writeWhole } from "../../system/files.ts";
import type { Workspace } from "../../workspace/folder.ts";
import type { Folders } from "../../workspace/folders.ts";

/** From the top of a copy. No tree holds it, no tool collects it, and the next turn starts without it. */
export const LOG_IN_COPY = ".git/proofloop-check.log";

/** Its path in the loop's home. */
export const failureLog = ({ proof, history }: CriterionState): string | undefined =>
  history.deadEnds.at(-1)?.log ?? (proof?.green === false && proof.problem !== "holdout" ? proof.log : undefined);

/** Returns the path from the maker's directory, or undefined if no check has failed. `home` is the loop's. */
export function handOverLog(
  state: CriterionState,
  home: string,
  workspace: Workspace,
  folders: Pick<Folders, "proof" | "inPlace">,
): string | undefined {
  const log = failureLog(state);
  const text = log && readTextIfPresent(join(home, log));
  if (!log || !text) return undefined;
  const isInPlace = workspace === folders.inPlace;
  const file = isInPlace ? join(home, log) : join(workspace.root, LOG_IN_COPY);
  if (!isInPlace) writeWhole(file, workspace.relocate(text.replaceAll(folders.proof.root, workspace.root)));
  return withSlashes(relative(workspace.directory, file));
}
