import type { State } from "../../ledger/state.ts";
import { branchStart, headOf } from "../../workspace/branch.ts";
import type { TemporaryFolders } from "../../workspace/temporary.ts";
import { builtOn } from "../operator.ts";
import type { RunOptions } from "../run.ts";

export type StartOptions = Pick<RunOptions, "fresh" | "committed" | "ifRed">;

/** A commit of the tree that a run would start from. Only the temporary repository is written. */
export async function startingCommit(
  temporary: TemporaryFolders,
  state: State,
  { fresh, committed, ifRed }: StartOptions = {},
): Promise<string> {
  const { branch } = temporary;
  const [{ git, trees }, tip] = [branch, branch.find()?.commit];
  const campaign = fresh || !tip ? undefined : state.campaign;
  const ongoing = campaign?.met === false && branch.has(campaign.tree) ? campaign : undefined;
  const [head, base] = [headOf(git), ongoing || ifRed ? campaign?.baseline.base : undefined];
  const from = (base && head !== tip && git.resolve(`refs/heads/${base}`)) || head;
  const start = ongoing || campaign?.landed ? branchStart(git, branch.name, from, false).commit : from;
  if (!ongoing) return start === head && !committed && !ifRed ? temporary.commitFiles() : start;
  // The branch stays where it is until an open iteration has ended.
  if (ongoing.open) return branch.commitOf(ongoing.tree);
  const { tree, conflicts } = trees.merge(builtOn(ongoing, branch), branch.treeOf(start), ongoing.tree);
  return conflicts.length > 0 ? start : branch.commitOf(tree);
}
