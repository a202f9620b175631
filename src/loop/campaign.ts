// Brings the ledger up to date with the project and the contract, at the start of a run.

import { termsOf } from "../contract/terms.ts";
import { brokenGates, criterionStates } from "../ledger/criterion-state.ts";
import type { Plan } from "../ledger/events.ts";
import { plansIn } from "../ledger/planning.ts";
import type { Campaign, OpenIteration } from "../ledger/state.ts";
import { withPlans } from "../plan/planning/criteria.ts";
import type { InPlaceWorkspace } from "../workspace/in-place/workspace.ts";
import { blobsIn } from "../workspace/trees/blobs.ts";
import type { Run } from "./context.ts";
import { proverOf } from "./context.ts";
import { endIteration, finishIteration } from "./iteration.ts";
import { campaignOf } from "./journal.ts";
import { recordAttempt } from "./making/attempt.ts";
import { followBranch, takePersonsTree } from "./operator.ts";
import { proveAfresh } from "./prove-tree.ts";
import { collectTurn } from "./turn.ts";

export interface Entering {
  fresh: boolean;
  /** What an interrupted maker left is still there to be judged. */
  resumes: boolean;
  /** The files in place hold an interactive agent's work, which is not a person's change. */
  adopt?: boolean;
}

/** A plan that was met is not paid for again, as long as `tree` has its tests. */
function plansToKeep({ journal, contract, folders }: Run, tree: string): Plan[] {
  const { campaign } = journal.ledger.state;
  return plansIn(campaign?.met ? campaign.plans : undefined).filter(({ whole, parts }) => {
    const files = parts.flatMap(({ files, hidden }) => [...files, ...hidden]);
    const [then, now] = [campaign?.tree ?? tree, tree].map((one) => blobsIn(folders.branch.git, one, files).size);
    return contract.criteria.some(({ planned }) => planned?.whole === whole) && then === now;
  });
}

function startCampaign(run: Run, tree: string, fresh = false): void {
  const [
    {
      journal,
      folders: { branch },
    },
    plans,
  ] = [run, fresh ? [] : plansToKeep(run, tree)];
  run.contract = withPlans(run.contract, plans);
  journal.ledger.record({
    type: "campaign-started",
    terms: termsOf(run.contract),
    plans: plans.length > 0 ? plans : undefined,
    tree,
    head: branch.head(),
    base: branch.base,
  });
}

/** `tree` with what a person has changed in place since the last run, less what a check left there. */
async function treeInPlace(
  { journal, folders: { branch } }: Run,
  workspace: InPlaceWorkspace,
  tree: string,
): Promise<string> {
  const [found, head] = [await workspace.withPersonsChanges(tree), branch.headTree()];
  const { created } = journal.ledger.state.byproducts;
  const output = branch.trees
    .changes(head, found)
    .flatMap(({ path, status }) => (status === "added" && created.has(path) ? path : []));
  return branch.trees.mix(found, head, output);
}

/** Judges the attempt that the last run left, unless someone has moved on from it since. */
async function resumeIteration(run: Run, open: OpenIteration, resumes: boolean): Promise<void> {
  const { contract, journal, folders } = run;
  const [campaign, { workspace, inPlace }] = [campaignOf(journal), folders];
  if (resumes)
    await recordAttempt(proverOf(run), open, { ...(await collectTurn(run, workspace, open, false)), call: undefined });
  const untouched =
    !inPlace ||
    (folders.branch.head() === campaign.head && (await treeInPlace(run, inPlace, campaign.tree)) === campaign.tree);
  const isWanted = !open.setAside && contract.criteria.some(({ id }) => id === open.criterion);
  if (untouched && isWanted && open.attempt) await finishIteration(run, open, open.attempt);
  else endIteration(run, open, { outcome: open.setAside?.cause ?? "interrupted", summary: open.setAside?.summary });
}

async function carryOn(run: Run, campaign: Campaign, { resumes, adopt }: Entering): Promise<void> {
  const {
    journal,
    contract,
    folders: { branch, inPlace },
  } = run;
  if (campaign.terms.hash !== contract.hash)
    journal.ledger.record({ type: "contract-changed", terms: termsOf(contract) });
  if (campaign.open) await resumeIteration(run, campaign.open, resumes);
  if (!inPlace || adopt) return followBranch(journal, branch, contract);
  takePersonsTree(journal, branch, await treeInPlace(run, inPlace, campaign.tree));
  if (branch.head() !== campaign.head) journal.ledger.record({ type: "branch-moved", head: branch.head() });
}

async function startAnew(run: Run, earlier: Campaign | undefined, { fresh, resumes, adopt }: Entering): Promise<void> {
  const {
    journal,
    contract,
    folders: { branch, workspace, inPlace },
  } = run;
  const crashed = resumes ? earlier?.open : undefined;
  // A trial lands nothing, so it may leave on its branch what anyone has committed there since.
  const open = crashed && run.trial ? { ...crashed, head: branch.head(), tree: branch.headTree() } : crashed;
  if (open) {
    const { found } = await collectTurn(run, workspace, open, false);
    if (found !== open.tree)
      journal.ledger.record({
        type: "kept",
        ref: branch.keep(found, "crash"),
        summary: "The crashed iteration's work",
      });
    await workspace.discard(found, open.tree);
  }
  const tree =
    inPlace && !adopt
      ? await treeInPlace(run, inPlace, open?.tree ?? (await inPlace.disk.latest()))
      : branch.headTree();
  if (fresh || earlier?.terms.hash !== contract.hash || tree !== earlier.tree) startCampaign(run, tree, fresh);
  else if (branch.head() !== earlier.head) journal.ledger.record({ type: "branch-moved", head: branch.head() });
}

/** Carries on the campaign, or starts one, and proves the tree afresh. */
export async function enterCampaign(run: Run, entering: Entering): Promise<void> {
  const { state } = run.journal.ledger;
  const earlier = state.campaign;
  await (earlier && !earlier.met && !entering.fresh
    ? carryOn(run, earlier, entering)
    : startAnew(run, earlier, entering));
  await proveAfresh(run);

  const campaign = campaignOf(run.journal);
  const holds = criterionStates(state).every(({ status }) => status === "met") && brokenGates(campaign).length === 0;
  if (!campaign.met || holds) return;
  startCampaign(run, campaign.tree);
  await proveAfresh(run);
}
