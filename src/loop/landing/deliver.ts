// Landing beyond a commit: the contract's `land.run`, then `land.confirm`.

import type { Ending, ProofResult } from "../../ledger/events.ts";
import { type CommandSpec, formatCommand } from "../../system/command.ts";
import { clip } from "../../system/text.ts";
import { campaignOf, type Run } from "../context.ts";
import { runOnce } from "../proving/run-once.ts";
import { sweepAfterChecks } from "../proving/tidy.ts";

const execute = (run: Run, command: CommandSpec, subject: string): Promise<ProofResult> =>
  runOnce(run, command, subject, { PROOFLOOP_BRANCH: run.workspace.branch, PROOFLOOP_COMMIT: run.workspace.head() });

/** Whether the tree holds work of the loop's, from this campaign or one that was given up, that is not known to be live. */
export function owesDelivery(run: Run): boolean {
  const { tree, landed } = campaignOf(run);
  const { committed, deliveries } = run.ledger.state.operator;
  return !!run.contract.land && (!!landed || committed === tree) && deliveries.get(tree) !== "live";
}

/** Delivers the finished work, at most once for a tree. Returns why the goal is not met after all, if it is not. */
export async function deliver(run: Run): Promise<Ending | undefined> {
  const { contract, ledger, signal } = run;
  const { tree } = campaignOf(run);
  const { approved, deliveries } = ledger.state.operator;
  if (!contract.land || !owesDelivery(run)) return undefined;
  const command = formatCommand(contract.land.run);
  if (contract.production && !approved.has(tree)) {
    const detail = `The work is proven and committed. \`${command}\` reaches production, so it waits for \`proofloop approve\`.`;
    return { reason: "needs-human", detail, awaits: "approve" };
  }

  let ran: ProofResult | undefined;
  if (!deliveries.has(tree)) {
    signal.throwIfAborted();
    // Recorded first: after a crash nobody knows whether it took effect, and only `land.confirm` can tell.
    ledger.record({ type: "delivery-started", tree, command });
    ran = await execute(run, contract.land.run, "land");
  }
  const confirmed = await execute(run, contract.land.confirm, "land-confirm");
  sweepAfterChecks(run);
  signal.throwIfAborted();
  const excerpt = [ran?.excerpt, confirmed.excerpt].filter(Boolean).join("\n") || undefined;
  // After a failed delivery, a green confirmation may be that of the version before.
  const failed = [ran, confirmed].find((result) => result?.green === false);
  ledger.record({ type: "delivery-ended", tree, live: !failed, excerpt });
  if (!failed) return undefined;
  const detail = `\`${failed.command}\` exited ${failed.exit}, so the work is not shown to be live. \`${command}\` never runs twice for one tree: finish it by hand, and the next run confirms it.\n${clip(excerpt ?? "", 2000)}`;
  return { reason: "needs-human", detail: detail.trim() };
}
