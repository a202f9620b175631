import { campaignOf, type Run } from "../context.ts";

/**
 * Takes work that the checker did not pass out of the tree, unless its own criterion is `next`. A commit holds the whole
 * tree, so it would land with the next criterion's work. Says whether there was any.
 */
export function shelveRefuted(run: Run, next?: string): boolean {
  const { workspace, ledger } = run;
  const { stint, tree } = campaignOf(run);
  if (!stint?.refuted || stint.criterion === next || stint.from === tree) return false;
  const label = `shelved-${stint.criterion}`;
  const ref = workspace.restore(stint.from, label) ?? workspace.keep(tree, label);
  workspace.disk.pinIgnoreRules();
  ledger.record({ type: "shelved", criterion: stint.criterion, ref, tree: stint.from });
  return true;
}
