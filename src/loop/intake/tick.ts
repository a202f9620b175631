import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { standingsOf } from "../../ledger/standing.ts";
import { commitTree } from "../../workspace/commit.ts";
import { campaignOf, Halt, type Run } from "../context.ts";
import { putBack } from "../tidy.ts";
import { planSource } from "./items.ts";

/** Ticks the boxes whose work is verified and landed, in a commit of their own that makes no evidence stale. */
export async function tickBoxes(run: Run): Promise<void> {
  const { contract, workspace, ledger, signal } = run;
  const { tree: from } = campaignOf(run);
  if (!contract.intake?.plan || from !== workspace.headTree()) return;
  const met = standingsOf(ledger.state).filter(({ status }) => status === "met");
  const file = resolve(workspace.directory, contract.intake.plan);
  const source = planSource(file);
  const updated = (await import("./checklist.ts")).ticked(source, new Set(met.map(({ id }) => id)));
  if (updated === source) return;

  writeFileSync(file, updated);
  const [head, to] = [workspace.head(), workspace.trees.snapshot()];
  if (to === from) return;
  let refusal: string | undefined = "git failed";
  try {
    const message = `Tick what is done in ${contract.intake.plan}\n`;
    ({ refusal } = await commitTree(workspace, to, message, { timeoutMs: contract.budget.checkTime, signal }));
    if (!refusal && (workspace.headTree() !== to || workspace.trees.snapshot() !== to)) refusal = "It rewrote files.";
  } finally {
    if (refusal) {
      workspace.returnTo(head);
      putBack(run, from, "ticks", "The ticked boxes");
    }
  }
  signal.throwIfAborted();
  if (refusal)
    throw new Halt("needs-human", `The commit hook refused the ticked boxes of ${contract.intake.plan}: ${refusal}`);
  ledger.record({
    type: "bookkeeping",
    from,
    tree: to,
    commit: workspace.head(),
    summary: `Ticked ${contract.intake.plan}`,
  });
}
