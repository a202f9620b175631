// Moving the branch and recording that are two steps. A note in the vault lets the next run finish them after a crash.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { proofOf } from "../../ledger/criterion-state.ts";
import type { Entry } from "../../ledger/events.ts";
import { checksOf } from "../../prove/checks.ts";
import { readTextIfPresent, writeWhole } from "../../system/files.ts";
import type { Git } from "../../system/git.ts";
import { branchOf } from "../../workspace/branch.ts";
import type { Committed } from "../../workspace/commit.ts";
import { commitTree, recentSubjects } from "../../workspace/commit.ts";
import type { Copy } from "../../workspace/copies/copy.ts";
import type { Workspace } from "../../workspace/folder.ts";
import { proveGuarded } from "../assess/assess.ts";
import type { Journal } from "../journal.ts";
import { campaignOf, doing } from "../journal.ts";
import type { Prover } from "../proving/candidate.ts";
import { Candidate } from "../proving/candidate.ts";

import { driftIn } from "../proving/drift.ts";
import { proveAll } from "../proving/proofs.ts";
import type { Message } from "./messages.ts";
import { otherForms, textOf } from "./messages.ts";

/** What it takes to put a tree on the loop's branch. */
export interface Lander extends Prover {
  /** Where the project's hooks run. */
  committing: Copy;
  inPlace?: Workspace;
}

const noteFile = ({ paths }: Journal): string => join(paths.vault, "landing.json");

/** Moves the branch to `commit`, and records `entries`, the last of which names it. */
export async function publish(
  { journal, branch, inPlace }: Lander,
  commit: { id: string; tree: string },
  entries: Entry[],
): Promise<void> {
  const { head } = campaignOf(journal);
  const checkout = inPlace ? undefined : branch.detachCheckout();
  if (checkout) journal.ledger.record({ type: "checkout-detached", checkout });
  writeWhole(noteFile(journal), JSON.stringify({ head, commit: commit.id, entries }));
  branch.move(head, commit.id, "proofloop: land");
  for (const entry of entries) journal.ledger.record(entry);
  rmSync(noteFile(journal), { force: true });
  await inPlace?.follow(commit.tree);
}

/** Records what a run that died had already put on the branch. */
export function finishPublishing(journal: Journal, git: Git): void {
  const text = readTextIfPresent(noteFile(journal), 1e9);
  if (!text) return;
  const { head, commit, entries }: { head: string; commit: string; entries: Entry[] } = JSON.parse(text);
  const isOnBranch =
    git.ask(["merge-base", "--is-ancestor", commit, `refs/heads/${branchOf(journal.paths.name)}`]) !== undefined;
  if (isOnBranch && journal.ledger.state.campaign?.head === head)
    for (const entry of entries) journal.ledger.record(entry);
  rmSync(noteFile(journal));
}

/** A message that a hook refuses is tried again in its other forms. If none is taken, the first refusal is the one to tell. */
export async function commitThroughHooks(
  { contract, journal, branch, committing }: Lander,
  tree: string,
  message: Message,
): Promise<Committed> {
  using _step = doing(journal, "committing, through the project's hooks");
  const offer = async (text: string): Promise<Committed> => {
    const limits = { timeoutMs: contract.budget.checkTime, signal: journal.signal };
    const committed = await commitTree(branch, committing, { tree, message: text }, limits);
    if (!committed.commit) journal.signal.throwIfAborted();
    return committed;
  };
  const first = await offer(textOf(message));
  if (!first.ofMessage) return first;
  for (const text of otherForms(message, recentSubjects(branch.git, branch.head()))) {
    const committed = await offer(text);
    if (!committed.ofMessage) return committed;
  }
  return first;
}

/** Proves a tree that no maker made. The result is its events, for the caller to record once it takes the tree, or its fault. */
export async function proveRewrite(
  lander: Lander,
  tree: string,
  by: "hook" | "core",
): Promise<{ entries: Entry[] } | { broken?: string }> {
  const campaign = campaignOf(lander.journal);
  const checks = checksOf(lander.contract).filter(({ definition }) => proofOf(campaign, definition));
  // A tree that no ref holds would not outlive `git gc`.
  lander.branch.keep(tree, "rewritten");
  const [candidate, entries] = [
    new Candidate(lander, { ...campaign, tree }, checks),
    [{ type: "tree-changed", tree, by }] as Entry[],
  ];
  const record = (entry: Entry): void => void entries.push(entry);
  if (await candidate.install()) return {};
  // A hook runs the project's scripts, which the maker may have edited.
  const proved =
    by === "hook"
      ? await proveGuarded(candidate, campaign.proofs, undefined, record)
      : { proofs: await proveAll(candidate, candidate.checks, record) };
  if ("violations" in proved) return {};
  const [broken] = await driftIn(
    candidate,
    { tree: campaign.tree, proofs: campaign.proofs, landed: campaign.proofs },
    proved.proofs,
    record,
  );
  return broken ? { broken: broken.command } : { entries };
}
