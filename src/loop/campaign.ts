// Brings the ledger up to date with the workspace and the contract, at the start of a run.
import { termsOf } from "../contract/terms.ts";
import { brokenGates, criterionStates } from "../ledger/criterion-state.ts";
import type { OpenIteration } from "../ledger/state.ts";
import { Refusal } from "../system/errors.ts";
import { ownLease } from "../workspace/lease.ts";
import { campaignOf, type Run } from "./context.ts";
import { noticePackagesLeftEdited } from "./guarding/edited-packages.ts";
import { noteIgnoredFiles, recoverIgnoredFiles, relianceOnIgnored } from "./guarding/ignored-work.ts";
import { pinChanges, proveFound } from "./guarding/inspect.ts";
import { endIteration, judgeAttempt } from "./iteration.ts";
import { collectAttempt } from "./making/attempt.ts";
import { missingCheck } from "./preflight.ts";
import { maskedCheck } from "./proving/masks.ts";
import { observeAll } from "./proving/observe.ts";
import { runOnce } from "./proving/run-once.ts";
import { putBack, sweepAfterChecks } from "./proving/tidy.ts";

function startCampaign({ ledger, contract, workspace }: Run, tree: string): void {
  ledger.record({
    type: "campaign-started",
    terms: termsOf(contract),
    tree,
    head: workspace.head(),
    base: workspace.base,
  });
}

/** The files as the run finds them, less what a check left there. */
function treeFound(run: Run): string {
  const { disk, trees } = run.workspace;
  const found = disk.snapshot();
  const head = run.workspace.headTree();
  const left = trees
    .changes(head, found)
    .flatMap(({ path, status }) => (status === "added" && run.ledger.state.byproducts.created.has(path) ? path : []));
  const tree = trees.mix(found, head, left);
  if (tree !== found) putBack(run, tree, "check-output", "What the checks wrote");
  return tree;
}

/** Lays out the work that had not landed when another machine handed the campaign on. */
function unpackCarriedWork(run: Run): void {
  const { workspace, paths } = run;
  const { tip, tree } = ownLease(paths) ?? {};
  if (!tree || tree !== campaignOf(run).tree || tip !== workspace.head()) return;
  const found = workspace.disk.snapshot();
  if (found === workspace.headTree()) workspace.disk.checkOut(found, tree);
}

/** Judges the attempt that the last run left, unless someone has moved on from it since. */
async function finishIteration(run: Run, open: OpenIteration): Promise<void> {
  const { workspace, contract } = run;
  if (workspace.asCrashed && !open.attempt) await collectAttempt(run, open, undefined);
  else if (workspace.asCrashed) putBack(run, campaignOf(run).tree, "crash", "The files as the crashed run left them");
  const untouched = workspace.head() === open.head && treeFound(run) === campaignOf(run).tree;
  const judgeable = open.attempt && !open.setAside && contract.criteria.some(({ id }) => id === open.criterion);
  if (untouched && judgeable) await judgeAttempt(run, open);
  else endIteration(run, open, { outcome: open.setAside?.cause ?? "interrupted", summary: open.setAside?.summary });
}

export async function setUp(run: Run): Promise<void> {
  const { contract, ledger, signal } = run;
  if (!contract.workspace.setup) return;
  const { green, command, exit, excerpt = "" } = await runOnce(run, contract.workspace.setup, "setup");
  sweepAfterChecks(run);
  signal.throwIfAborted();
  if (!green)
    throw new Refusal(
      `The set-up \`${command}\` exited ${exit}:\n${ledger.redact(excerpt)}`,
      "Correct `workspace.setup` in the contract.",
    );
}

async function proveAtStart(run: Run): Promise<void> {
  const before = new Map(campaignOf(run).proofs);
  const proofs = await proveFound(run);
  const masked = proofs.find(({ problem }) => problem === "masked");
  if (masked) throw maskedCheck(masked.command, run.ledger.redact(masked.excerpt ?? ""));
  const missing = proofs.find(({ problem }) => problem === "missing");
  if (missing) throw missingCheck(missing.command, run.ledger.redact(missing.excerpt ?? ""));
  if (!campaignOf(run).met) {
    noticePackagesLeftEdited(run, before);
    noteIgnoredFiles(run);
    // An attempt that was set aside, or cut short, leaves its ignored files behind.
    await relianceOnIgnored(run);
  }
  await observeAll(run);
}

/** Carries on the campaign, or starts one, and proves the tree afresh. */
export async function enterCampaign(run: Run, fresh: boolean): Promise<void> {
  const { ledger, contract } = run;
  const earlier = ledger.state.campaign;
  const edited = earlier?.terms.hash !== contract.hash;
  if (earlier) recoverIgnoredFiles(run);
  if (earlier && !earlier.met && !fresh) {
    if (edited) ledger.record({ type: "contract-changed", terms: termsOf(contract) });
    unpackCarriedWork(run);
    if (earlier.open) await finishIteration(run, earlier.open);
    const tree = treeFound(run);
    if (tree !== earlier.tree) {
      if (tree !== run.workspace.headTree()) run.workspace.keep(tree, "found");
      pinChanges(run, earlier.tree, tree);
      ledger.record({ type: "tree-changed", tree, by: "person" });
    }
  } else {
    if (earlier?.open && run.workspace.asCrashed)
      putBack(run, earlier.open.tree, "crash", "The crashed iteration's work");
    const tree = treeFound(run);
    if (fresh || edited || tree !== earlier?.tree) startCampaign(run, tree);
  }
  await setUp(run);
  await proveAtStart(run);

  const campaign = campaignOf(run);
  const holds =
    criterionStates(ledger.state).every(({ status }) => status === "met") && brokenGates(campaign).length === 0;
  if (!campaign.met || holds) return;
  startCampaign(run, campaign.tree);
  await proveAtStart(run);
}
