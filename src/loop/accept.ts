// A person's way past the guard: take an attempt that it set aside.

import { basename } from "node:path";
import type { Contract } from "../contract/schema.ts";
import { Ledger } from "../ledger/ledger.ts";
import type { Rejected, State } from "../ledger/state.ts";
import { planPath } from "../plan/plan-file.ts";
import { Refusal } from "../system/errors.ts";
import { pathsOfContract } from "../system/loop-paths.ts";
import { listOf } from "../system/text.ts";
import { historyGit } from "../workspace/in-place/snapshot-store.ts";
import { LoopBranch } from "../workspace/loop-branch.ts";
import { lockCheckout, lockRun } from "../workspace/run-lock.ts";
import { shelve } from "./making/shelve.ts";
import { openCheckout } from "./observer.ts";
import { followBranch, takePersonsTree } from "./operator.ts";
import { enterTests } from "./planning/enter.ts";

/** The set-aside attempt of the iteration that a user named, or the latest one. */
export function findRejected({ campaign }: State, iteration: string | undefined): Rejected {
  const all = campaign?.rejected ?? [];
  const found = iteration === undefined ? all.at(-1) : all.find((attempt) => `${attempt.iteration}` === iteration);
  if (found) return found;
  if (all.length === 0)
    throw new Refusal("This campaign has no set-aside attempt.", "`proofloop status` shows where it stands.");
  throw new Refusal(
    `No attempt was set aside in iteration ${iteration}.`,
    `Name one of: ${all.map((attempt) => attempt.iteration).join(", ")}.`,
  );
}

/** Makes a set-aside attempt the campaign's work, and pins its judge files. The next run proves and verifies it. */
export async function acceptAttempt(
  contract: Contract,
  iteration: string | undefined,
): Promise<Rejected & { files: string[] }> {
  const paths = pathsOfContract(contract);
  using held = new DisposableStack();
  held.defer(lockRun(paths).release);
  const ledger = new Ledger(paths);
  const { campaign, run, workspace } = ledger.state;
  const attempt = findRejected(ledger.state, iteration);
  if (!campaign || campaign.open || run)
    throw new Refusal("The last run left its work unfinished.", "Let `proofloop run` finish it first.");
  if (campaign.met)
    throw new Refusal(
      "The goal was met without that attempt.",
      `To have it all the same, run \`git cherry-pick ${attempt.ref}\`.`,
    );

  const isInPlace = workspace?.isolation !== "worktree";
  if (isInPlace) held.defer(lockCheckout(paths).release);
  const checkout = isInPlace ? await openCheckout(contract, paths, ledger.state) : undefined;
  const branch = checkout?.branch ?? new LoopBranch(historyGit(paths), paths);
  const { trees } = branch;
  if (checkout) takePersonsTree({ ledger }, branch, await checkout.workspace.withPersonsChanges(campaign.tree));
  else followBranch({ ledger }, branch, contract);
  shelve({ ledger }, branch, [attempt.criterion]);
  // The attempt was made beside them.
  enterTests({ ledger }, branch, attempt.criterion);
  const now = campaign.tree;
  const whole = attempt.withSecrets ?? attempt.to;
  const files = trees
    .changedPaths(attempt.from, whole)
    .filter((path) => path !== paths.prefix + basename(contract.file) && path !== planPath(contract, branch.git));
  if (files.length === 0)
    throw new Refusal(
      `Iteration ${attempt.iteration} changed no file that can be accepted.`,
      "Make such a change yourself.",
    );
  if (attempt.hasMarkers)
    throw new Refusal(
      `Iteration ${attempt.iteration} left conflict markers in its files.`,
      `Take what you want from \`proofloop attempt ${attempt.iteration}\` and commit it.`,
    );
  const [movedOn, differing] = [
    new Set(trees.changedPaths(attempt.from, now)),
    new Set(trees.changedPaths(whole, now)),
  ];
  const clashes = files.filter((path) => movedOn.has(path) && differing.has(path));
  if (clashes.length > 0) {
    throw new Refusal(
      `These files have changed since that attempt: ${listOf(clashes)}.`,
      `Take what you want from \`proofloop attempt ${attempt.iteration}\` and commit it. Your commits are pinned too.`,
    );
  }
  const tree = trees.mix(now, whole, files);
  branch.keep(tree, `accepted-${attempt.iteration}`);
  await checkout?.workspace.follow(tree);
  ledger.record({ type: "accepted", iteration: attempt.iteration, criterion: attempt.criterion, tree });
  return { ...attempt, files: files.map(ledger.redact) };
}
