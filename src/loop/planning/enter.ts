// A planned criterion's tests enter the tree when it is picked, so that no commit before its own holds them.

import { awaitsTests, partOf, plansIn } from "../../ledger/planning.ts";
import type { Campaign } from "../../ledger/state.ts";
import type { LoopBranch } from "../../workspace/loop-branch.ts";
import type { Journal } from "../journal.ts";
import { campaignOf } from "../journal.ts";

/** The campaign's tree with the criterion's tests, and their paths. Undefined if it has none that have yet to enter. */
export function withTests(
  { plans, tree }: Campaign,
  { trees }: LoopBranch,
  id: string,
): { tree: string; files: string[] } | undefined {
  const part = partOf(plans, id);
  if (!part || !awaitsTests(plans, id) || plans.testing === id) return undefined;
  const { from, tree: planned } = part.source;
  const arrived = plansIn(plans)
    .flatMap(({ parts }) => parts)
    .flatMap(({ id, files, source }) => (source.tree === planned && !awaitsTests(plans, id) ? files : []));
  const own = trees.mix(
    from,
    planned,
    part.files.filter((path) => !arrived.includes(path)),
  );
  // Where work that has landed since conflicts with the planner's file, the planner's says what is wanted.
  const merged = trees.merge(from, tree, own);
  return { tree: trees.mix(merged.tree, own, merged.conflicts), files: trees.changedPaths(from, own) };
}

/** Says whether the criterion had tests to bring in. The tree holds no other criterion's work. */
export function enterTests(journal: Pick<Journal, "ledger">, branch: LoopBranch, criterion: string): boolean {
  const entering = withTests(campaignOf(journal), branch, criterion);
  if (!entering) return false;
  branch.keep(entering.tree, `tests-${criterion}`);
  journal.ledger.record({ type: "tests-entered", criterion, ...entering });
  return true;
}
