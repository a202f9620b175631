// An agent that the user started works in their checkout. Each time it wants to stop, its work is judged as an attempt.

import type { Call } from "../agents/process.ts";
import type { Contract } from "../contract/schema.ts";
import { criterionStates, wantsPlan } from "../ledger/criterion-state.ts";
import type { Ending } from "../ledger/events.ts";
import { readState } from "../ledger/read.ts";
import type { Listener, OpenIteration } from "../ledger/state.ts";
import { planPath } from "../plan/plan-file.ts";
import { pathsOfContract } from "../system/loop-paths.ts";
import { leavingWorkInPlace, untilAMakerIsNeeded } from "./advance.ts";
import { enterCampaign } from "./campaign.ts";
import type { Run } from "./context.ts";
import { conclude } from "./iteration.ts";
import { campaignOf, criterionStateOf } from "./journal.ts";
import { takePersonsTree } from "./operator.ts";
import { pick } from "./pick.ts";
import { planStep } from "./plan.ts";
import { enterTests, joinTests } from "./planning/enter.ts";
import { noWork, takeIntake, withRun } from "./run.ts";
import { stopReason } from "./stop.ts";
import { beginTurn, collectTurn, openIteration, promptFor, watchFiles } from "./turn.ts";

export type HookAnswer = { hold: string } | { release: Ending };

/** Whether this contract's campaign has ended, and nothing has happened since that lets it go on. */
export function isOver(contract: Contract): boolean {
  const state = readState(pathsOfContract(contract));
  const { campaign, ending } = state;
  if (!campaign || !ending || campaign.open || !campaign.terms.hash.startsWith(contract.hash)) return false;
  const input = {
    ...campaign,
    budget: contract.budget,
    criteria: criterionStates(state),
    brokenGates: [],
    landed: true,
  };
  return campaign.met || stopReason(input) !== undefined;
}

/** The agent's spend is its own client's to know, so the ledger has it as unknown. */
async function judgeTurn(run: Run, open: OpenIteration, reply: string): Promise<void> {
  const [{ ledger }, log] = [run.journal, `interactive-${open.iteration}`];
  ledger.record({ type: "call-started", role: "maker", agent: "interactive", criterion: open.criterion, log });
  ledger.record({ type: "call-ended", role: "maker", log, usage: {}, ended: "exited", exit: 0 });
  const call: Call = {
    code: 0,
    ended: "exited",
    durationMs: 0,
    reply,
    usage: {},
    abilities: {},
    toolCalls: 0,
    touchedLedger: false,
  };
  await conclude(run, open, { ...(await collectTurn(run, run.folders.workspace, open, false)), call });
}

/** Takes the baseline without the uncommitted work, and opens an iteration that has this work as its attempt. */
async function adopt(run: Run): Promise<OpenIteration | undefined> {
  const { journal, contract, folders } = run;
  const [{ ledger }, { workspace, branch }] = [journal, folders];
  const found = await workspace.disk.latest();
  const isKnown =
    found === branch.headTree() || (ledger.state.campaign?.met === false && ledger.state.campaign.tree === found);
  if (isKnown) return void (await leavingWorkInPlace(run, () => enterCampaign(run, { fresh: false, resumes: false })));
  ledger.record({ type: "kept", ref: branch.keep(found, "before-baseline"), summary: "The uncommitted work" });
  try {
    await enterCampaign(run, { fresh: false, resumes: false, adopt: true });
  } finally {
    // Checks that run in the workspace have had the baseline's files there.
    await workspace.follow(found);
  }
  // A plan that was never committed is the user's, and must not be undone as the agent's edit.
  const [known, plan] = [campaignOf(journal).tree, planPath(contract, branch.git)];
  const newPlan = branch.trees.changes(known, found).find(({ path, status }) => path === plan && status === "added");
  if (newPlan) takePersonsTree(journal, branch, branch.trees.mix(known, found, [newPlan.path]));
  const next = (): string | undefined => {
    const step = pick(criterionStates(ledger.state), campaignOf(journal).plans.testing);
    return step?.action === "iterate" ? step.criterion : run.contract.criteria[0]?.id;
  };
  // The tests are written for the files without the work, and then join it.
  for (let id = next(); id && (await planStep(run, id)); ) id = next();
  const [criterion, { iterations, tree: untested }] = [next(), campaignOf(journal)];
  if (
    !criterion ||
    iterations >= contract.budget.iterations ||
    wantsPlan(criterionStateOf(journal, criterion), campaignOf(journal))
  )
    return void ledger.record({ type: "tree-changed", tree: found, by: "person" });
  enterTests(journal, branch, criterion);
  const { tree } = campaignOf(journal);
  await workspace.follow(joinTests(branch.trees, untested, found, tree));
  await watchFiles(run, workspace, iterations + 1, tree);
  return openIteration(run, criterion, iterations + 1);
}

/** Judges what the agent has done since it was last held, and says whether it may stop. */
export async function answerStop(
  contract: Contract,
  reply: string,
  listener: Listener,
  controller: AbortController,
): Promise<HookAnswer> {
  let hold = "";
  const options = { adopt: true, isolation: "branch", listener, controller } as const;
  const ending = await withRun(contract, options, async (run, { resumes, reserve }): Promise<Ending | undefined> => {
    const { state } = run.journal.ledger;
    await takeIntake(run);
    if (run.contract.criteria.length === 0) return noWork(run);
    await reserve();
    const open = resumes ? state.campaign?.open : await adopt(run);
    return leavingWorkInPlace(run, async () => {
      if (open) await judgeTurn(run, open, reply);
      const next = await untilAMakerIsNeeded(run, false);
      if ("reason" in next) return next;
      await beginTurn(run, next.criterion);
      hold = promptFor(run, run.folders.workspace, next.criterion);
      return undefined;
    });
  });
  return ending ? { release: ending } : { hold };
}
