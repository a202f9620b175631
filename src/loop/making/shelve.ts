import { campaignOf, type Run } from "../context.ts";

/**
 * Takes work that the checker did not pass out of the tree, unless its own criterion is `next`. A commit holds the whole
 * tree, so it would land with the next criterion's work. Says whether there was any.
 */
export function shelveRefuted(run: Run, next?: string): boolean {
  const { workspace, ledger } = run;
  const { unlandedWork, tree } = campaignOf(run);
  if (!unlandedWork?.refuted || unlandedWork.criterion === next || unlandedWork.from === tree) return false;
  const label = `shelved-${unlandedWork.criterion}`;
  const ref = workspace.restore(unlandedWork.from, label) ?? workspace.keep(tree, label);
  workspace.disk.pinIgnoreRules();
  ledger.record({ type: "shelved", criterion: unlandedWork.criterion, ref, tree: unlandedWork.from });
  return true;
}
