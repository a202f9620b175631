// To git, a tick and a new box on the next line are a conflict. So the loop's branch merges the user's commit that changed
// the plan, and settles that conflict itself.

import { lists, planPath, sourceIn, tryPlan } from "../../plan/plan-file.ts";
import { campaignOf } from "../journal.ts";
import { pinAfter } from "../operator.ts";
import type { Lander } from "./publish.ts";
import { proveRewrite, publish } from "./publish.ts";

/** The branch's tree merged with `commit`. Undefined if they conflict outside the plan, or their plans cannot be combined. */
async function mergedWith({ contract, branch }: Lander, commit: string, path: string): Promise<string | undefined> {
  const { git, trees } = branch;
  const fork = git.ask(["merge-base", branch.head(), commit]);
  if (!fork) return undefined;
  const sides = [branch.treeOf(fork), branch.headTree(), branch.treeOf(commit)] as const;
  const [before, ours, theirs] = await Promise.all(
    sides.map((tree) => tryPlan(contract, sourceIn(contract, { git, tree }))),
  );
  const { tree, conflicts } = trees.merge(sides[0], trees.mix(sides[1], sides[0], [path]), sides[2]);
  if (conflicts.length > 0 || theirs === undefined) return undefined;
  const text = ours ? await (await lists()).combined(ours, theirs, before) : theirs.text;
  return text && trees.rewrite(tree, new Map([[path, text]]));
}

/** Merges the base branch up to its last commit that changed the plan, unless that conflicts or breaks a check. */
export async function mergePlan(lander: Lander): Promise<void> {
  const { contract, journal, branch, inPlace } = lander;
  const [{ git, base }, campaign] = [branch, campaignOf(journal)];
  const [path, head] = [planPath(contract, git), branch.head()];
  if (!path || !base || inPlace || campaign.tree !== branch.headTree() || campaign.head !== head) return;
  const commit = git.ask(["--literal-pathspecs", "rev-list", "-1", `${head}..refs/heads/${base}`, "--", path]);
  if (!commit) return;
  const label = `unmerged-${commit.slice(0, 8)}`;
  if (git.run(["for-each-ref", `refs/${branch.name}/${label}-*`])) return;
  const tree = await mergedWith(lander, commit, path);
  if (!tree) return;

  const rewrite = await proveRewrite(lander, tree, "core");
  if (!("entries" in rewrite)) {
    const summary = `The merge of ${base}, left out because it breaks \`${rewrite.broken ?? "the set-up"}\``;
    return void journal.ledger.record({ type: "kept", ref: branch.keep(tree, label), summary });
  }
  const summary = `Merge ${base} for its changes to ${path}`;
  const env = git.identity();
  const id = git.run(["commit-tree", "-p", head, "-p", commit, tree], { input: `${summary}\n`, env });
  // The user's other changes are pinned as theirs, and no verdict covers them.
  const isPlanAlone = branch.trees.changedPaths(campaign.tree, tree).every((changed) => changed === path);
  await publish(lander, { id, tree }, [
    ...(isPlanAlone ? [] : [{ type: "pinned" as const, tree: pinAfter(campaign, branch, tree, tree) }]),
    ...rewrite.entries,
    { type: "bookkeeping", from: isPlanAlone ? campaign.tree : tree, tree, commit: id, summary },
  ]);
}
