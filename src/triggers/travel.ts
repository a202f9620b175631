// `ledger push` and `ledger pull`. The remote accepts only a fast-forward, so of two clones that race, one wins.

import { readFileSync } from "node:fs";
import type { Contract } from "../contract/schema.ts";
import { ledgerFile, mirrorFile, readState } from "../ledger/read.ts";
import { repairLedger } from "../loop/by-hand.ts";
import { receiveCampaign } from "../loop/receive.ts";
import { Refusal } from "../system/errors.ts";
import { writeWhole } from "../system/files.ts";
import { Git } from "../system/git.ts";
import { type Paths, pathsOfContract } from "../system/loop-paths.ts";
import { branchOf } from "../workspace/branch.ts";
import { isHeld, type Lease, ownLease, saveLease } from "../workspace/lease.ts";
import { BUSY_EXIT, lockRun } from "../workspace/run-lock.ts";
import { type CampaignBundle, readBundle, writeBundle } from "./campaign-bundle.ts";

const LEASE_MARGIN_MS = 3_600_000;

export interface TravelOptions {
  remote: string;
  /** Go ahead though another clone holds the campaign. */
  take?: boolean;
}

interface SyncContext extends TravelOptions {
  contract: Contract;
  paths: Paths;
  git: Git;
  ref: string;
  theirs: CampaignBundle | undefined;
  /** The remote's ledger has events that this clone lacks. */
  behind: boolean;
}

function fetchBundle(git: Git, remote: string, ref: string): CampaignBundle | undefined {
  if (!git.run(["ls-remote", "--end-of-options", remote, ref])) return undefined;
  git.run(["fetch", "--quiet", "--no-tags", "--end-of-options", remote, `+${ref}:${ref}`]);
  return readBundle(git, git.run(["rev-parse", ref]));
}

async function travel(
  contract: Contract,
  options: TravelOptions,
  leg: (context: SyncContext) => Promise<void>,
): Promise<{ events: number; ref: string }> {
  const paths = pathsOfContract(contract);
  if (!paths.repository) throw new Refusal("A ledger travels in a git ref, and this folder is in no repository.");
  using held = new DisposableStack();
  held.defer(lockRun(paths).release);
  repairLedger(paths);
  const [git, ref] = [new Git(paths.repository.root), `refs/proofloop/${paths.name}/ledger`];
  const theirs = fetchBundle(git, options.remote, ref);
  if (theirs && isHeld(theirs.lease) && theirs.lease.holder !== ownLease(paths)?.holder && !options.take) {
    const cause = `Another clone holds this campaign until ${new Date(theirs.lease.until ?? 0).toISOString()}.`;
    throw new Refusal(
      cause,
      "Wait for its push. If it is gone for good, use `proofloop ledger pull --take`.",
      BUSY_EXIT,
    );
  }
  const [own, remote] = [readFileSync(mirrorFile(paths), "utf8"), theirs?.ledger ?? ""];
  const diverged = !own.startsWith(remote) && !remote.startsWith(own);
  if (diverged && !options.take) {
    const next = "`proofloop ledger pull --take` goes on from the remote's, and keeps a copy of this one.";
    throw new Refusal("This ledger and the remote's each have events that the other lacks.", next);
  }
  if (diverged) writeWhole(`${ledgerFile(paths)}.diverged-${Date.now()}`, own);
  await leg({ ...options, contract, paths, git, ref, theirs, behind: !own.startsWith(remote) });
  return { events: readState(paths).events, ref };
}

function send({ git, paths, remote, ref, theirs }: SyncContext, turn: Pick<Lease, "holder" | "until">): void {
  const lease = {
    ...turn,
    tip: git.resolve(`refs/heads/${branchOf(paths.name)}`),
  };
  const commit = writeBundle(git, paths, lease, theirs?.commit);
  const { status, stdout, stderr } = git.attempt([
    "push",
    "--porcelain",
    "--end-of-options",
    remote,
    `${commit}:${ref}`,
  ]);
  const lost = status !== 0 && fetchBundle(git, remote, ref)?.commit !== theirs?.commit;
  if (lost) throw new Refusal("Another clone took the campaign first.", "Try again once it has pushed.", BUSY_EXIT);
  if (status !== 0) throw new Refusal(`git push failed: ${stderr.trim() || stdout.trim()}`);
  git.run(["update-ref", ref, commit]);
  saveLease(paths, lease);
}

/** Brings the remote's campaign here, and takes it, so that no other clone can advance it until the push. */
export const pullLedger = (contract: Contract, options: TravelOptions): Promise<{ events: number; ref: string }> =>
  travel(contract, options, async (context) => {
    const { paths, git, theirs, behind } = context;
    if (theirs && behind) await receiveCampaign(contract, paths, git, theirs.ledger, theirs.lease.tip);
    send(context, { holder: crypto.randomUUID(), until: Date.now() + contract.budget.time + LEASE_MARGIN_MS });
  });

/** Sends the campaign to the remote, and lets go of it. */
export const pushLedger = (contract: Contract, options: TravelOptions): Promise<{ events: number; ref: string }> =>
  travel(contract, options, async (context) => {
    if (context.behind)
      throw new Refusal("The remote's ledger is ahead of this one.", "Take it with `proofloop ledger pull`.");
    send(context, {});
  });
