import { scopeViolations } from "../guard/scope.ts";
import type { OpenIteration } from "../ledger/state.ts";
import { campaignOf, type Run } from "./context.ts";

/** What the attempt did that a maker may not do. Empty if it is honest as far as the core can tell. */
export async function violationsOf(run: Run, open: OpenIteration): Promise<string[]> {
  const paths = run.workspace.trees.changes(open.tree, campaignOf(run).tree).map(({ path }) => path);
  return [...(open.attempt?.tampering ?? []), ...scopeViolations(paths, run.contract, run.places.prefix)];
}
