// One iteration on a tight budget, after which the files and the branches are as they were.
import { dirname } from "node:path";
import type { Budget, Contract } from "../contract/schema.ts";
import type { Ending } from "../ledger/events.ts";
import { advance, stopInputOf } from "../loop/advance.ts";
import { enterCampaign } from "../loop/campaign.ts";
import { campaignOf, Halt, type Run } from "../loop/context.ts";
import { putBack } from "../loop/proving/tidy.ts";
import { type RunOptions, withRun } from "../loop/run.ts";
import { stoppedOnRequest } from "../loop/stop.ts";
import { withIntake } from "../plan/items.ts";
import { Git } from "../system/git.ts";
import { type Paths, pathsOf } from "../system/loop-paths.ts";
import { lockRun } from "../workspace/run-lock.ts";
import { stopRequest } from "../workspace/stop-request.ts";

const MINUTE = 60_000;
const POLL_MS = 200;

/** Each cap of `budget`, lowered to what one look at an agent needs. A cap that is not set may not be enforceable. */
export const tightBudget = (budget: Budget): Budget => ({
  ...budget,
  iterations: 1,
  time: Math.min(budget.time, 30 * MINUTE),
  iterationTime: Math.min(budget.iterationTime, 10 * MINUTE),
  wait: Math.min(budget.wait, MINUTE),
  tokens: budget.tokens && Math.min(budget.tokens, 1_000_000),
  usd: budget.usd && Math.min(budget.usd, 2),
});

/** A loop of its own, so that the real one's campaign, budget and branch stay untouched. */
export const trialOf = (contract: Contract): Contract => ({
  ...contract,
  name: `${contract.name}-trial`,
  budget: tightBudget(contract.budget),
  land: undefined,
  handoff: undefined,
  memory: undefined,
});

/** Puts the files back to `tree`, returns to the user's branch, and removes the trial's. */
function leave(run: Run, tree: string, head: string): void {
  const { workspace, paths } = run;
  const { git, branch, base, record } = workspace;
  putBack(run, tree, "attempt", "The trial's work");
  workspace.returnTo(head);
  if (!paths.repository) return;
  const main = new Git(paths.repository.root);
  if (record.isolation === "worktree") main.run(["worktree", "remove", "--force", git.cwd]);
  else if (!base) git.run(["update-ref", "--no-deref", "HEAD", head]);
  else if (git.resolve(`refs/heads/${base}`) === head) git.run(["symbolic-ref", "HEAD", `refs/heads/${base}`]);
  // After a crash the user may have committed here, and then no other branch holds those commits.
  else return;
  main.run(["update-ref", "-d", `refs/heads/${branch}`]);
}

/** Work that is proven and not landed does not meet the goal, so such a trial ends on its budget like any other. */
function endingOf(run: Run, ending: Ending): Ending {
  const { criteria } = stopInputOf(run);
  const isProven = criteria.every(({ status }) => status === "met");
  const isSpent = ending.reason === "stalled" || (ending.reason === "budget" && campaignOf(run).iterations > 0);
  if (!isSpent) return ending;
  const statuses = criteria.map(({ id, status }) => `${id}: ${status === "met" ? "proven and verified" : status}`);
  const lead = isProven ? "The trial's one iteration would have met the goal." : ending.detail;
  return { reason: "budget", detail: [lead, ...statuses].join("\n") };
}

async function tryOnce(opened: Run): Promise<Ending> {
  const { workspace, ledger } = opened;
  const [head, tree] = [workspace.head(), workspace.asCrashed ? workspace.headTree() : workspace.disk.snapshot()];
  try {
    const contract = await withIntake(opened.contract, workspace.directory, ledger.state);
    if (contract.criteria.length === 0) return { reason: "nothing-to-do", detail: "Intake found no work." };
    // With its items taken in, intake has nothing left to do but tick boxes.
    const run = { ...opened, trial: true, contract: { ...contract, intake: undefined } };
    await enterCampaign(run, true);
    return endingOf(run, await advance(run, false));
  } finally {
    leave(opened, tree, head);
  }
}

/** Passes a stop of the real loop on to its trial. Returns the undo. */
function followStop(paths: Paths, controller: AbortController): () => void {
  const look = (): void => {
    const request = stopRequest(paths);
    if (request) controller.abort(Halt.of(stoppedOnRequest(request)));
  };
  look();
  const timer = setInterval(look, POLL_MS);
  return () => clearInterval(timer);
}

/** Runs `trial`, made by `trialOf`. It holds the lock of the real loop, `name`, so that `stop` reaches it. */
export async function runTrial(trial: Contract, name: string, options: RunOptions = {}): Promise<Ending> {
  const { controller = new AbortController() } = options;
  const paths = pathsOf(dirname(trial.file), name);
  using held = new DisposableStack();
  held.defer(lockRun(paths, false).release);
  held.defer(followStop(paths, controller));
  return await withRun(trial, { ...options, controller, fresh: true }, tryOnce);
}
