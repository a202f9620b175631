import { campaignOf } from "../journal.ts";
import { requireSetUp } from "../proving/candidate.ts";
import type { Lander } from "./publish.ts";
import { commitThroughHooks, proveRewrite, publish } from "./publish.ts";

/**
 * Commits what `write` does to the project's files on top of the landed tree, once that is proven too. The verdicts carry
 * over. If a hook refuses or a check breaks, nothing is committed and the cause is returned.
 */
export async function commitBookkeeping(
  lander: Lander,
  summary: string,
  write: (directory: string) => Promise<void>,
): Promise<string | undefined> {
  const [{ journal, folder }, { trees }] = [lander, lander.branch];
  const { tree: from } = campaignOf(journal);
  requireSetUp(await folder.show(from));
  await folder.exposed(() => write(folder.directory));
  let to = await folder.disk.snapshot();
  if (to === from) return undefined;
  const message = { subject: summary, type: "chore", scope: "loop", followsUp: true };
  let made = await commitThroughHooks(lander, to, message);
  // A hook may format what was written. No verdict covers its changes to any other file.
  const written = new Set(trees.changedPaths(from, to));
  if (made.tree !== to && trees.changedPaths(to, made.tree).every((path) => written.has(path))) {
    to = made.tree;
    if (made.commit?.tree !== to && to !== from) made = await commitThroughHooks(lander, to, message);
  }
  const { commit, tree, refusal } = made;
  if (!commit || commit.tree !== to || tree !== to) return `The commit hook refused: ${refusal ?? "It rewrote files."}`;
  // A check may read these files too, as a formatter or a linter does.
  const rewrite = await proveRewrite(lander, to, "core");
  if (!("entries" in rewrite)) return `It broke \`${rewrite.broken ?? "the set-up"}\`.`;
  await publish(lander, commit, [
    ...rewrite.entries,
    { type: "bookkeeping", from, tree: to, commit: commit.id, summary },
  ]);
  return undefined;
}
