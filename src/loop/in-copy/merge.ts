// `proofloop merge`: the loop's commits come into the checked-out branch, once the merged result is proven.

import { join } from "node:path";
import type { Contract } from "../../contract/schema.ts";
import { definitionOf, gateDefinition } from "../../contract/terms.ts";
import { criterionStates } from "../../ledger/criterion-state.ts";
import type { Proof } from "../../ledger/events.ts";
import { readEvents, readState } from "../../ledger/read.ts";
import type { Campaign } from "../../ledger/state.ts";
import { lists, planPath, sourceIn, tryPlan } from "../../plan/plan-file.ts";
import { Refusal } from "../../system/errors.ts";
import { Git } from "../../system/git.ts";
import { type Paths, pathsOfContract } from "../../system/loop-paths.ts";
import { shellWord } from "../../system/text.ts";
import { currentBranch, forkOf, headOf, isMerged } from "../../workspace/branch.ts";
import { foldersHome, removeHome } from "../../workspace/copies/location.ts";
import type { SetupFailure } from "../../workspace/folder.ts";
import { unfinishedCommand } from "../../workspace/in-place/unfinished.ts";
import { LoopBranch } from "../../workspace/loop-branch.ts";
import { planCheckout, updateCheckout } from "../../workspace/merging/checkout.ts";
import { commitsWithout, type Incoming, incomingCommits, writeCommit } from "../../workspace/merging/commits.ts";
import { askHooks, runHook } from "../../workspace/merging/hooks.ts";
import { lockCheckout, lockRun } from "../../workspace/run-lock.ts";
import { uncommittedMessage } from "../../workspace/start-branch.ts";
import { TemporaryFolders } from "../../workspace/temporary.ts";
import { saveUncollected } from "../../workspace/uncollected.ts";
import { recordByHand } from "../by-hand.ts";
import type { Run } from "../context.ts";
import { asProven, withoutAgents } from "./as-proven.ts";
import { holds, proveMerge } from "./prove-merge.ts";
import { type InCopyOptions, runInCopy } from "./run-in-copy.ts";

/** How often the result is proven, if someone commits during each proof. */
const ROUNDS = 3;

interface Outcome {
  result: "fast-forward" | "merge-commit" | "up-to-date" | "conflict" | "uncommitted-conflict" | "red" | "hook-refused";
  /** The checked-out commit afterwards. */
  commit: string;
  /** How many commits of the loop's came in. */
  commits?: number;
  proofs?: Proof[];
  /** A set-up that fails on the merged result. */
  setup?: SetupFailure;
  conflicts?: string[];
  /** Of the work that was uncommitted when the loop started: the files that are committed now, and those that are not. */
  committed?: string[];
  uncommitted?: string[];
  /** The ref that keeps the user's own version of the files that the merge changed too. */
  kept?: string;
  /** What a hook that failed has said. */
  hook?: string;
}

export interface Merge extends Outcome {
  /** Whether the checked-out branch now has the loop's work. */
  merged: boolean;
  branch: string;
  into: string;
  /** The criteria that the campaign has not met. */
  unmet: string[];
}

/** The checked-out branch, if it is in a state to take a merge. */
function targetOf({ git, name }: LoopBranch, base: string | undefined): string {
  const [unfinished, into] = [unfinishedCommand(git), currentBranch(git)];
  if (unfinished)
    throw new Refusal(
      `A \`git ${unfinished}\` is half done in ${git.cwd}.`,
      "Finish it, or give it up with --abort. Then `proofloop merge`.",
    );
  if (git.run(["ls-files", "--unmerged"]))
    throw new Refusal("Some files have unresolved conflicts.", "Resolve and add them, then `proofloop merge`.");
  if (into && into !== name) return into;
  throw new Refusal(
    into ? `The checkout is on ${name} itself.` : "No branch is checked out.",
    `Run \`git switch ${base ? shellWord(base) : "BRANCH"}\`, then \`proofloop merge\`.`,
  );
}

/** The checks that the loop's branch is known to pass. Those of an unfinished campaign may be red, or green only with unlanded work. */
function checksToHold(current: Contract, paths: Paths, campaign: Campaign | undefined): Contract {
  if (!campaign) return current;
  const contract = asProven(current, campaign, "Or prove the work against this one first, with `proofloop run`.");
  if (campaign.met) return contract;
  const events = [...readEvents(paths)];
  const trees = new Set([
    campaign.baseline.tree,
    ...events.flatMap((event) => (event.type === "landed" || event.type === "bookkeeping" ? event.tree : [])),
  ]);
  const green = new Set(
    events.flatMap((event) =>
      event.type === "proof" && event.green && trees.has(event.tree ?? "") ? [event.definition] : [],
    ),
  );
  return {
    ...contract,
    criteria: contract.criteria.filter((criterion) => green.has(definitionOf(criterion, contract.goal))),
    gates: contract.gates.filter((gate) => green.has(gateDefinition(gate))),
  };
}

function planOn(branch: LoopBranch, contract: Contract): Incoming["plan"] {
  const path = planPath(contract, branch.git);
  const tick = async (text: string): Promise<string | undefined> => {
    const loops = await tryPlan(contract, sourceIn(contract, { git: branch.git, tree: branch.headTree() }));
    const users = await tryPlan(contract, text);
    return loops && users && (await lists()).withMarksOf(loops, users);
  };
  return path ? { path, tick } : undefined;
}

/** Leaves the branch with the same files, on the commits that were merged. A later run or merge goes on from those. */
function followRewrite(branch: LoopBranch, { tip }: Incoming, rewritten: string, left: string[]): void {
  if (rewritten === tip) return;
  branch.git.run(["update-ref", `refs/${branch.name}/merged-${tip.slice(0, 8)}`, tip]);
  const next = writeCommit(branch.git, branch.treeOf(tip), [rewritten], uncommittedMessage(left));
  branch.detachCheckout();
  branch.move(tip, next, "proofloop: merge");
}

/** Proves and merges. Undefined, with nothing changed, if either branch has moved meanwhile. */
async function bringIn(run: Run, branch: LoopBranch, incoming: Incoming, into: string): Promise<Outcome | undefined> {
  const [{ git }, { head, tip, fork, commits }] = [branch, incoming];
  const limits = { timeoutMs: run.contract.budget.checkTime, signal: run.journal.signal };
  const proven = await proveMerge(run, branch, incoming);
  const { tree, proofs, conflicts, left, failure } = proven;
  const unchanged = { commit: head, proofs };
  if (conflicts.length > 0) return { ...unchanged, result: "conflict", conflicts };
  if (!holds(proven)) return { ...unchanged, result: "red", setup: failure };
  // Copies of the commits are there already, as after a cherry-pick.
  if (tree === branch.treeOf(head)) return { ...unchanged, result: "up-to-date" };

  const rewritten = commitsWithout(branch, incoming, left);
  const message = `Merge branch '${branch.name}'\n`;
  const asked =
    fork === head
      ? undefined
      : await askHooks(git, run.folders.committing, { tree, into, head, tip: rewritten, message }, limits);
  if (asked && "refusal" in asked) return { ...unchanged, result: "hook-refused", hook: asked.refusal };
  const commit = asked ? writeCommit(git, tree, [head, rewritten], asked.message) : rewritten;

  if (targetOf(branch, into) !== into)
    throw new Refusal(`The checkout has left ${into} during the proof, so nothing was merged.`);
  if (headOf(git) !== head || git.resolve(`refs/heads/${branch.name}`) !== tip) return undefined;
  const taken = incoming.uncommitted?.files.filter((path) => !left.includes(path)) ?? [];
  const spare = join(run.journal.paths.vault, "index-merge");
  const plan = await planCheckout(branch, incoming, { tree, taken }, spare);
  if (plan.conflicts.length > 0) return { ...unchanged, result: "uncommitted-conflict", conflicts: plan.conflicts };

  const { files, staged } = plan;
  const isShared = files.from !== files.to || ![plan.clean.from, staged.to].includes(staged.from);
  const kept = isShared ? branch.keep(files.from, "yours", branch.keep(staged.from, "staged", head)) : undefined;
  updateCheckout(branch, plan, spare);
  git.run(["update-ref", "ORIG_HEAD", head]);
  git.run([
    "update-ref",
    "-m",
    `proofloop: merge ${branch.name}`,
    `refs/heads/${into}`,
    commit,
    git.resolve("HEAD") ? head : "",
  ]);
  followRewrite(branch, incoming, rewritten, left);
  const result = asked ? "merge-commit" : "fast-forward";
  return { result, commit, proofs, commits: commits.length, committed: taken, uncommitted: left, kept };
}

async function mergeOnce(
  contract: Contract,
  paths: Paths,
  branch: LoopBranch,
  into: string,
  options: InCopyOptions,
): Promise<Outcome | undefined> {
  const { git } = branch;
  branch.forget();
  const [head, tip] = [headOf(git), branch.head()];
  const fork = forkOf(git, head, tip);
  if (!fork) throw new Refusal(`${branch.name} shares no history with ${into}.`, "Switch to the branch that it left.");
  const incoming = { ...incomingCommits(branch, head, tip, fork), plan: planOn(branch, contract) };
  if (incoming.commits.length === 0 || isMerged(git, tip, head)) return { result: "up-to-date", commit: head };
  using temporary = new TemporaryFolders(contract, paths, git);
  const stage = { contract, resolved: await withoutAgents(), temporary, commit: tip, since: branch.treeOf(head) };
  return await runInCopy(stage, options, (run) => bringIn(run, branch, incoming, into));
}

export async function merge(current: Contract, options: InCopyOptions): Promise<Merge> {
  const paths = pathsOfContract(current);
  if (!paths.repository)
    throw new Refusal("This folder is in no git repository, so the loop's work is in your files already.");
  using held = new DisposableStack();
  held.defer(lockRun(paths).release);
  held.defer(lockCheckout(paths).release);
  const [branch, state] = [new LoopBranch(new Git(paths.repository.root), paths), readState(paths)];
  const { campaign } = state;
  if (!branch.find()) throw new Refusal(`There is no branch ${branch.name} to merge.`, "Start with `proofloop run`.");
  const into = targetOf(branch, campaign?.baseline.base);
  const contract = checksToHold(current, paths, campaign);

  let outcome: Outcome | undefined;
  for (let round = 1; !outcome && round <= ROUNDS; round++)
    outcome = await mergeOnce(contract, paths, branch, into, options);
  if (!outcome)
    throw new Refusal(
      `New commits came during each of ${ROUNDS} proofs, so nothing was merged.`,
      "Give `proofloop merge` again.",
    );
  if (outcome.result === "up-to-date" && campaign?.met === false && !campaign.landed)
    throw new Refusal("Nothing has landed, so there is nothing to merge.", "`proofloop status` shows why.");

  const unmet = campaign?.met ? [] : criterionStates(state).flatMap(({ id, status }) => (status === "met" ? [] : id));
  const merged = ["fast-forward", "merge-commit", "up-to-date"].includes(outcome.result);
  const result = { merged, branch: branch.name, into, unmet, ...outcome };
  if (!merged) return result;
  if (campaign?.landed && campaign.merged !== campaign.landed.commit)
    recordByHand(paths, { type: "merged", into, commit: outcome.commit });
  await saveUncollected(foldersHome(paths), paths);
  removeHome(foldersHome(paths));
  if (outcome.result === "up-to-date") return result;
  return {
    ...result,
    hook: await runHook(branch.git.cwd, ["post-merge", "0"], {
      timeoutMs: contract.budget.checkTime,
      signal: options.controller.signal,
    }),
  };
}
