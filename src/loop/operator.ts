// How the user reaches a running loop: through the contract's budget, the plan's boxes and the loop's branch.

import { basename } from "node:path";
import { loweredCaps, onlyLowersBudget } from "../contract/changes.ts";
import type { Contract } from "../contract/schema.ts";
import { termsOf } from "../contract/terms.ts";
import type { Violation } from "../ledger/events.ts";
import { plansIn } from "../ledger/planning.ts";
import type { Campaign } from "../ledger/state.ts";
import { withUsersItems } from "../plan/items.ts";
import { planPath, unlessRefused } from "../plan/plan-file.ts";
import { withPlans } from "../plan/planning/criteria.ts";
import type { LoopBranch } from "../workspace/loop-branch.ts";
import type { Run } from "./context.ts";
import type { Journal } from "./journal.ts";
import { campaignOf } from "./journal.ts";
import { mergeWork } from "./making/conflicts.ts";
import { shelve } from "./making/shelve.ts";
import { beneathTests } from "./planning/enter.ts";
import { noticeSteeringFile } from "./steering.ts";

/** Takes up a lowered budget. Any other change waits for the next run, and for `--accept-contract` if a maker may have made it. */
function followContract(run: Run, makerHasRun: boolean): void {
  const { contractFile, journal, contract } = run;
  if (!contractFile.hasChanged()) return;
  const [before, now] = [contractFile.known, contractFile.parse()];
  contractFile.take();
  const isHarmless = !!before && !!now && onlyLowersBudget(before, now);
  if (!isHarmless && makerHasRun && !journal.ledger.state.contractEdited)
    journal.ledger.record({ type: "contract-edited" });
  const lowered = now ? loweredCaps(contract.budget, now.budget) : {};
  if (Object.keys(lowered).length === 0) return;
  const hash = isHarmless ? contract.hash.replace(before.hash, now.hash) : contract.hash;
  if (isHarmless) contractFile.known = now;
  run.contract = { ...contract, hash, budget: { ...contract.budget, ...lowered } };
  journal.ledger.record({ type: "contract-followed", terms: termsOf(run.contract), lowered: Object.keys(lowered) });
}

/** After a maker's turn. One that worked in the user's checkout is taken to have made any edit there, which is undone. */
export function guardContract(run: Run, inPlace: boolean): Violation[] {
  const {
    contractFile,
    contract,
    journal,
    folders: { branch },
  } = run;
  if (!contractFile.hasChanged()) return [];
  const [before, now] = [contractFile.known, contractFile.parse()];
  if (!inPlace || (before && now && before.hash !== now.hash && onlyLowersBudget(before, now))) {
    followContract(run, true);
    return [];
  }
  const path = journal.paths.prefix + basename(contract.file);
  const ref = branch.keep(branch.trees.including(branch.headTree(), [path]), "contract");
  journal.ledger.record({ type: "kept", ref, summary: "The edited contract" });
  contractFile.putBack();
  return [{ rule: "contract-edited", paths: [path] }];
}

async function followPlan(run: Run): Promise<void> {
  const {
    contract,
    journal,
    folders: { branch },
  } = run;
  const landed = { git: branch.git, tree: branch.headTree() };
  const followed = await unlessRefused(withUsersItems(contract, landed, branch.head()));
  if (!followed) return;
  run.contract = withPlans(followed.contract, plansIn(campaignOf(journal).plans));
  const { added, leftOut } = followed;
  if (leftOut.length > 0) {
    shelve(
      journal,
      branch,
      run.contract.criteria.map(({ id }) => id),
    );
    journal.ledger.record({ type: "items-left-out", leftOut });
  }
  journal.ledger.record({ type: "contract-followed", terms: termsOf(run.contract), added });
}

/** The tree beneath the campaign's unlanded work. */
export const builtOn = ({ head, tree }: Campaign, branch: LoopBranch): string =>
  branch.has(head) ? branch.treeOf(head) : tree;

/** The tree to pin once a person has made `tree` of the campaign's. It is kept from `git gc`. */
export function pinAfter(campaign: Campaign, branch: LoopBranch, tree: string, beneath?: string): string {
  const { tree: from, pin } = campaign;
  // Line by line where that can be done, since the pin may hold an accepted edit of the same file.
  const merged = beneath && branch.trees.merge(builtOn(campaign, branch), beneath, pin.tree);
  const pinned =
    merged && merged.conflicts.length === 0
      ? merged.tree
      : branch.trees.mix(pin.tree, beneath ?? tree, branch.trees.changedPaths(from, tree));
  if (pinned !== tree && pinned !== branch.headTree()) branch.keep(pinned, "pinned");
  return pinned;
}

/** Makes a person's tree the campaign's, and pins what they changed. The maker's work so far stays under judgement. */
export function takePersonsTree(
  journal: Pick<Journal, "ledger">,
  branch: LoopBranch,
  tree: string,
  beneath?: string,
): void {
  const campaign = campaignOf(journal);
  if (tree === campaign.tree) return;
  if (tree !== branch.headTree()) branch.keep(tree, "found");
  const untested = beneath ? undefined : beneathTests(campaign, branch.trees, tree);
  if (untested && untested !== branch.headTree()) branch.keep(untested, "beneath");
  journal.ledger.record({ type: "pinned", tree: pinAfter(campaign, branch, tree, beneath) });
  journal.ledger.record({ type: "tree-changed", tree, by: "person", beneath: beneath ?? untested });
}

/** Puts the unlanded work on top of what someone else has done to the loop's branch. Work that conflicts is shelved. */
export function followBranch(journal: Pick<Journal, "ledger">, branch: LoopBranch, contract: Contract): void {
  const campaign = campaignOf(journal);
  const [head, tip] = [branch.head(), branch.headTree()];
  if (head === campaign.head) return;
  const [work, plan] = [{ from: builtOn(campaign, branch), to: campaign.tree }, planPath(contract, branch.git)];
  // The work keeps its tick, unless they have changed the plan too.
  const changedPlan = branch.trees.changedPaths(work.from, tip).find((path) => path === plan);
  const { tree, conflicts } = mergeWork(branch.trees, work, tip, changedPlan);
  if (conflicts.length > 0 && !shelve(journal, branch, []))
    journal.ledger.record({
      type: "kept",
      ref: branch.keep(campaign.tree, "unfinished"),
      summary: "Unlanded work that conflicts with the branch",
    });
  takePersonsTree(journal, branch, conflicts.length > 0 ? tip : tree, tip);
  journal.ledger.record({ type: "branch-moved", head });
}

/** Between two iterations. */
export async function followOperator(run: Run): Promise<void> {
  const { journal, folders } = run;
  const { ledger } = journal;
  ledger.sync();
  noticeSteeringFile(journal, false);
  followContract(run, (campaignOf(journal).madeAt ?? 0) >= (ledger.state.run?.started ?? 0));
  followBranch(journal, folders.branch, run.contract);
  if (!folders.inPlace) await followPlan(run);
}
