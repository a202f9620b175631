// Landing beyond a commit: the contract's `land.run`, then `land.confirm`.

import type { Ending, ProofResult } from "../../ledger/events.ts";
import { runLogged } from "../../prove/in-folder.ts";
import { type CommandSpec, formatCommand } from "../../system/command.ts";
import { leftRunningWords } from "../../system/processes/left-running.ts";
import { clip } from "../../system/text.ts";
import type { Folder } from "../../workspace/folder.ts";
import { campaignOf, doing, logName } from "../journal.ts";
import { loggedAs, requireSetUp } from "../proving/candidate.ts";
import type { Lander } from "./publish.ts";

/** These commands may push the branch, so they get the user's own repository. */
async function folderFor({ branch, committing, inPlace }: Lander, tree: string): Promise<Folder> {
  requireSetUp(
    await (inPlace
      ? inPlace.show(tree)
      : committing.show(tree, tree, { head: { branch: branch.name, commit: branch.head() } })),
  );
  if (!inPlace) committing.joinRepository();
  return inPlace ?? committing;
}

async function execute(lander: Lander, folder: Folder, command: CommandSpec, subject: string): Promise<ProofResult> {
  const { journal, branch } = lander;
  using _step = doing(journal, `running ${formatCommand(command)}`);
  const env = { ...folder.env, PROOFLOOP_BRANCH: branch.name, PROOFLOOP_COMMIT: branch.head() };
  return await folder.exposed(() =>
    runLogged(command, folder.directory, { ...loggedAs(lander, logName(journal, subject)), env }),
  );
}

/** Whether the tree holds work of the loop's, from this campaign or one that was given up, that is not known to be live. */
export function owesDelivery({ contract, journal }: Pick<Lander, "contract" | "journal">): boolean {
  const { tree, landed } = campaignOf(journal);
  const { committed, deliveries } = journal.ledger.state.operator;
  return !!contract.land && (!!landed || committed === tree) && deliveries.get(tree) !== "live";
}

/** Delivers the finished work, at most once for a tree. Returns why the goal is not met after all, if it is not. */
export async function deliver(lander: Lander): Promise<Ending | undefined> {
  const { contract, journal } = lander;
  const [{ ledger, signal }, { tree }] = [journal, campaignOf(journal)];
  const { approved, deliveries } = ledger.state.operator;
  if (!contract.land || !owesDelivery(lander)) return undefined;
  const command = formatCommand(contract.land.run);
  if (contract.production && !approved.has(tree)) {
    const detail = `The work is proven and committed. \`${command}\` reaches production, so it waits for \`proofloop approve\`.`;
    return { reason: "needs-human", detail, awaits: "approve" };
  }

  const folder = await folderFor(lander, tree);
  let ran: ProofResult | undefined;
  if (!deliveries.has(tree)) {
    signal.throwIfAborted();
    // Recorded first: after a crash nobody knows whether it took effect, and only `land.confirm` can tell.
    ledger.record({ type: "delivery-started", tree, command });
    ran = await execute(lander, folder, contract.land.run, "land");
  }
  const confirmed = await execute(lander, folder, contract.land.confirm, "land-confirm");
  signal.throwIfAborted();
  const leftRunning = ran?.leftRunning;
  const excerpt = [ran?.excerpt, confirmed.excerpt].filter(Boolean).join("\n") || undefined;
  // After a failed delivery, a green confirmation may be that of the version before.
  const failed = [ran, confirmed].find((result) => result?.green === false);
  ledger.record({ type: "delivery-ended", tree, live: !failed, excerpt, leftRunning });
  if (!failed) return undefined;
  const detail = `\`${failed.command}\` exited ${failed.exit}, so the work is not shown to be live. \`${command}\` never runs twice for one tree: finish it by hand, and the next run confirms it.\n${leftRunning ? `${leftRunningWords(leftRunning)}\n` : ""}${clip(excerpt ?? "", 2000)}`;
  return { reason: "needs-human", detail: detail.trim() };
}
