// The core alone writes the plan. In an attempt it is the landed plan, with the box of that attempt's criterion ticked.

import type { Contract } from "../../contract/schema.ts";
import type { Violation } from "../../ledger/events.ts";
import type { OpenIteration } from "../../ledger/state.ts";
import { historyOf } from "../../ledger/state.ts";
import type { Marks } from "../../plan/lists/marks.ts";
import { planPath, sourceIn, withMarks } from "../../plan/plan-file.ts";
import { campaignOf } from "../journal.ts";
import type { Keeper } from "../proving/candidate.ts";

const markOf = ({ criteria }: Contract, criterion: string): Marks =>
  new Map(criteria.flatMap(({ id, claim }) => (id === criterion ? [[id, claim]] : [])));

/** `found` without the maker's edit of the plan. A person who works in place may have made that edit, so it is kept. */
export async function withoutPlanEdit(
  { contract, journal, branch }: Keeper,
  open: OpenIteration,
  found: string,
): Promise<string> {
  const [{ git, trees }, path] = [branch, planPath(contract, branch.git)];
  if (!path || !trees.changedPaths(open.tree, found).includes(path)) return found;
  const [given, left] = [open.tree, found].map((tree) => sourceIn(contract, { git, tree }));
  if (left !== (given && (await withMarks(contract, given, markOf(contract, open.criterion))))) {
    const ref = branch.keep(trees.mix(open.tree, found, [path]), `iteration-${open.iteration}-plan`);
    journal.ledger.record({ type: "kept", ref, summary: `An edit of ${path}, which does not stay` });
  }
  return trees.mix(found, open.tree, [path]);
}

/** The same edit of a plan that git ignores has been undone, and is no violation either. */
export const isPlanEdit = ({ contract, journal, branch }: Keeper, violation: Violation): boolean =>
  violation.rule === "watched-file" &&
  violation.restored &&
  journal.paths.prefix + violation.paths[0] === planPath(contract, branch.git);

/** `tree` with the criterion's box ticked, so that one proof and one commit serve both the work and the tick. */
export async function withTick(
  { contract, journal, branch }: Keeper,
  criterion: string,
  tree: string,
): Promise<string> {
  const [{ git, trees }, path] = [branch, planPath(contract, branch.git)];
  const campaign = campaignOf(journal);
  const beneath = campaign.unlandedWork?.from;
  if (!path || !beneath) return tree;
  const [work, source] = [trees.mix(tree, beneath, [path]), sourceIn(contract, { git, tree: beneath })];
  // After the same failure twice the tick waits for a commit of its own, in case it is what a check objects to.
  if (source === undefined || work === beneath || historyOf(campaign, criterion).repeatedFailures > 0) return work;
  const isApart = journal.ledger.state.workspace?.isolation === "worktree";
  const text = await withMarks(contract, source, markOf(contract, criterion), {
    branch: isApart ? { git, head: branch.head() } : undefined,
  });
  return text === source ? work : trees.rewrite(work, new Map([[path, text]]));
}
