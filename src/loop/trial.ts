// One iteration on a tight budget, after which the files and the branches are as they were.

import { dirname } from "node:path";
import type { Budget, Contract } from "../contract/schema.ts";
import type { Ending } from "../ledger/events.ts";
import type { Paths } from "../system/loop-paths.ts";
import { pathsOf } from "../system/loop-paths.ts";
import { removeHome } from "../workspace/copies/location.ts";
import type { Opened } from "../workspace/open.ts";
import { lockRun } from "../workspace/run-lock.ts";
import { stopRequest } from "../workspace/stop-request.ts";
import { advance, stopInputOf } from "./advance.ts";
import { enterCampaign } from "./campaign.ts";
import type { Run } from "./context.ts";
import { Halt } from "./halt.ts";
import type { RunOptions } from "./run.ts";
import { noWork, takeIntake, withRun } from "./run.ts";
import type { StopInput } from "./stop.ts";
import { stoppedOnRequest } from "./stop.ts";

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

/** Removes the trial's folders and its branch. In place, it first puts back the files and the user's branch. */
async function leave({ journal, folders: { branch, inPlace, home } }: Run, tree: string): Promise<void> {
  const { git, base } = branch;
  const { campaign } = journal.ledger.state;
  if (campaign && campaign.tree !== tree)
    journal.ledger.record({ type: "kept", ref: branch.keep(campaign.tree, "attempt"), summary: "The trial's work" });
  await inPlace?.discard(campaign?.tree ?? tree, tree);
  removeHome(home);
  if (!journal.paths.repository) return;
  const head = branch.head();
  if (inPlace && !base) git.run(["update-ref", "--no-deref", "HEAD", head]);
  else if (inPlace && git.resolve(`refs/heads/${base}`) === head)
    git.run(["symbolic-ref", "HEAD", `refs/heads/${base}`]);
  // After a crash the user may have committed here, and then no other branch holds those commits.
  else if (inPlace) return;
  branch.move(head, undefined);
}

/** Work that is proven and not landed does not meet the goal, so such a trial ends on its budget like any other. Pure. */
function endingOf({ criteria, iterations }: StopInput, ending: Ending): Ending {
  if (ending.reason !== "stalled" && (ending.reason !== "budget" || iterations === 0)) return ending;
  const statuses = criteria.map(({ id, status }) => `${id}: ${status === "met" ? "proven and verified" : status}`);
  const lead = criteria.every(({ status }) => status === "met")
    ? "The trial's one iteration would have met the goal."
    : ending.detail;
  return { reason: "budget", detail: [lead, ...statuses].join("\n") };
}

async function tryOnce(run: Run, { resumes, reserve }: Opened): Promise<Ending> {
  const { branch, inPlace } = run.folders;
  const tree = inPlace && !resumes ? await inPlace.disk.latest() : branch.headTree();
  try {
    await takeIntake(run);
    if (run.contract.criteria.length === 0) return noWork(run);
    // With its items taken in, intake has nothing left to do but tick boxes.
    Object.assign(run, { trial: true, contract: { ...run.contract, intake: undefined } });
    await reserve();
    await enterCampaign(run, { fresh: true, resumes });
    const ending = await advance(run, false);
    return endingOf(stopInputOf(run), ending);
  } finally {
    await leave(run, tree);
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
  held.defer(lockRun(paths).release);
  held.defer(followStop(paths, controller));
  return await withRun(trial, { ...options, controller, fresh: true }, tryOnce);
}
