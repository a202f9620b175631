import { commitTree } from "../workspace/commit.ts";
import { campaignOf, type Run } from "./context.ts";
import { putBack } from "./tidy.ts";

/**
 * Commits what the core itself has just written on top of a landed tree, and carries all evidence over to the new one.
 * If a hook refuses, the writing is taken back and the hook's words are returned.
 */
export async function commitBookkeeping(run: Run, summary: string): Promise<string | undefined> {
  const { workspace, ledger, contract, signal } = run;
  const [{ tree: from }, head, to] = [campaignOf(run), workspace.head(), workspace.trees.snapshot()];
  if (to === from) return undefined;
  let refusal: string | undefined = "git failed";
  try {
    ({ refusal } = await commitTree(workspace, to, `${summary}\n`, { timeoutMs: contract.budget.checkTime, signal }));
    if (!refusal && (workspace.headTree() !== to || workspace.trees.snapshot() !== to)) refusal = "It rewrote files.";
  } finally {
    if (refusal) {
      workspace.returnTo(head);
      putBack(run, from, "bookkeeping", `Not committed (${summary})`);
    }
  }
  if (!refusal) ledger.record({ type: "bookkeeping", from, tree: to, commit: workspace.head(), summary });
  signal.throwIfAborted();
  return refusal;
}
