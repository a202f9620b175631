import type { Proof } from "../../ledger/events.ts";
import { commitTree } from "../../workspace/commit.ts";
import { campaignOf, type Run } from "../context.ts";
import { proveForDrift } from "../proving/checks.ts";
import { putBack } from "../proving/tidy.ts";
import { tryRewrite } from "./rewrite.ts";

/**
 * Commits what the core itself has just written on top of a landed tree, proves the new tree, and carries the verdicts over.
 * If a hook refuses or a check breaks, the writing is taken back and the cause is returned.
 */
export async function commitBookkeeping(run: Run, summary: string): Promise<string | undefined> {
  const { workspace, ledger, contract, signal } = run;
  const [{ tree: from }, head, to] = [campaignOf(run), workspace.head(), workspace.disk.snapshot()];
  if (to === from) return undefined;
  const takeBack = (): void => {
    workspace.returnTo(head);
    putBack(run, from, "bookkeeping", `Not committed (${summary})`);
  };
  let refusal: string | undefined = "git failed";
  try {
    ({ refusal } = await commitTree(workspace, to, `${summary}\n`, { timeoutMs: contract.budget.checkTime, signal }));
    if (!refusal && (workspace.headTree() !== to || workspace.disk.snapshot() !== to)) refusal = "It rewrote files.";
  } finally {
    if (refusal) takeBack();
  }
  if (refusal) {
    signal.throwIfAborted();
    return `The commit hook refused: ${refusal}`;
  }

  // A check may read these files too, as a formatter or a linter does.
  const faultOf = async (before: Map<string, Proof>): Promise<string | undefined> => {
    const [broken] = await proveForDrift(run, before);
    return broken && `It broke \`${broken.command}\`.`;
  };
  const fault = await tryRewrite(run, { tree: to, by: "core", faultOf, takeBack });
  if (!fault) ledger.record({ type: "bookkeeping", from, tree: to, commit: workspace.head(), summary });
  return fault;
}
