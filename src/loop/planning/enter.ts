// A planned criterion's tests enter the tree when it is picked, so that no commit before its own holds them.

import { posix } from "node:path";
import { holdsInlineTests, withInlineTests } from "../../guard/inline-tests.ts";
import { awaitsTests, partOf, plansIn } from "../../ledger/planning.ts";
import type { Campaign } from "../../ledger/state.ts";
import type { LoopBranch } from "../../workspace/loop-branch.ts";
import type { Trees } from "../../workspace/trees/trees.ts";
import type { Journal } from "../journal.ts";
import { campaignOf } from "../journal.ts";

/**
 * `work` with the planner's `tests`, both made from `base`. Where they conflict, the planner's file says what is wanted.
 * Of source with tests inside, that goes only for the tests.
 */
export function joinTests(trees: Trees, base: string, work: string, tests: string): string {
  const { tree, conflicts } = trees.merge(base, work, tests);
  const inline = conflicts.filter((path) => holdsInlineTests(posix.basename(path)));
  const given = trees.texts(tests, inline);
  const joined = [...trees.texts(work, inline)].map(([path, source]): [string, string] => [
    path,
    withInlineTests(posix.basename(path), source, given.get(path) ?? ""),
  ]);
  return trees.rewrite(trees.mix(tree, tests, conflicts), new Map(joined));
}

/**
 * What is left of a person's `tree` without the criterion whose tests fail, if there is one. Its tests must be able to
 * leave again. So must its work, unless the person has built on that.
 */
export function beneathTests(campaign: Campaign, trees: Trees, tree: string): string | undefined {
  const { plans, unlandedWork } = campaign;
  if (!plans.testing || unlandedWork?.criterion !== plans.testing) return undefined;
  const [work, theirs] = [unlandedWork.from, tree].map((side) => trees.changedPaths(side, campaign.tree));
  const { files = [], hidden = [] } = partOf(plans, plans.testing) ?? {};
  const { tests = [], source = [] } = Object.groupBy(work ?? [], (path) =>
    files.includes(path) || hidden.includes(path) ? "tests" : "source",
  );
  const isBuiltOn = source.some((path) => theirs?.includes(path));
  return trees.mix(tree, unlandedWork.from, isBuiltOn ? tests : [...tests, ...source]);
}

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
  return { tree: joinTests(trees, from, tree, own), files: trees.changedPaths(from, own) };
}

/** Says whether the criterion had tests to bring in. The tree holds no other criterion's work. */
export function enterTests(journal: Pick<Journal, "ledger">, branch: LoopBranch, criterion: string): boolean {
  const entering = withTests(campaignOf(journal), branch, criterion);
  if (!entering) return false;
  branch.keep(entering.tree, `tests-${criterion}`);
  journal.ledger.record({ type: "tests-entered", criterion, ...entering });
  return true;
}
