import type { Contract } from "../contract/schema.ts";
import { criterionStates } from "../ledger/criterion-state.ts";
import type { Ending } from "../ledger/events.ts";
import type { Listener } from "../ledger/ledger.ts";
import { readState } from "../ledger/read.ts";
import type { OpenIteration, State } from "../ledger/state.ts";
import { untilAMakerIsNeeded } from "../loop/advance.ts";
import { enterCampaign } from "../loop/campaign.ts";
import { campaignOf, type Run } from "../loop/context.ts";
import { sealJudge } from "../loop/guarding/sealing.ts";
import { beginIteration, concludeIteration } from "../loop/iteration.ts";
import { promptFor } from "../loop/making/make.ts";
import { pick } from "../loop/pick.ts";
import { withRun } from "../loop/run.ts";
import { stopReason } from "../loop/stop.ts";
import { withIntake } from "../plan/items.ts";
import { pathsOfContract } from "../system/loop-paths.ts";

export type HookAnswer = { hold: string } | { release: Ending | undefined };

/** Whether this contract's campaign has ended, and nothing has happened since that lets it go on. */
function isOver(contract: Contract, state: State): boolean {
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
async function judge(run: Run, open: OpenIteration, reply: string): Promise<void> {
  const log = `interactive-${open.iteration}`;
  run.ledger.record({ type: "call-started", role: "maker", agent: "interactive", criterion: open.criterion, log });
  run.ledger.record({ type: "call-ended", role: "maker", log, usage: {}, ended: "exited", exit: 0 });
  await concludeIteration(run, open, {
    code: 0,
    ended: "exited",
    durationMs: 0,
    reply,
    abilities: {},
    toolCalls: 0,
    touchedLedger: false,
  });
}

/** Takes the baseline without the uncommitted work, then judges that work as the first attempt. */
async function adopt(run: Run, reply: string): Promise<void> {
  const { workspace, ledger, contract } = run;
  const [found, head] = [workspace.disk.snapshot(), workspace.headTree()];
  const own = !ledger.state.campaign?.met && ledger.state.campaign?.tree === found;
  if (found === head || own) return enterCampaign(run, false);
  ledger.record({ type: "kept", ref: workspace.keep(found, "before-baseline"), summary: "The uncommitted work" });
  workspace.disk.checkOut(found, head);
  let open: OpenIteration | undefined;
  try {
    await enterCampaign(run, false);
    const step = pick(criterionStates(ledger.state));
    const criterion = step?.action === "iterate" ? step.criterion : contract.criteria[0]?.id;
    if (criterion && campaignOf(run).iterations < contract.budget.iterations) open = beginIteration(run, criterion);
    if (open) await sealJudge(run, open);
  } finally {
    workspace.restore(found, "baseline");
  }
  if (open) await judge(run, open, reply);
  else ledger.record({ type: "tree-changed", tree: found, by: "person" });
}

/** Judges what the agent has done since it was last held, and says whether it may stop. */
export async function answerStop(
  written: Contract,
  reply: string,
  listener: Listener,
  controller: AbortController,
): Promise<HookAnswer> {
  if (isOver(written, readState(pathsOfContract(written)))) return { release: undefined };
  // The agent works in the checkout, whatever the contract says.
  const contract: Contract = { ...written, workspace: { ...written.workspace, isolation: "branch" } };
  let hold = "";
  const ending = await withRun(
    contract,
    { adopt: true, listener, controller },
    async (opened): Promise<Ending | undefined> => {
      const { workspace, ledger } = opened;
      const open = ledger.state.campaign?.open;
      const trusted = { workspace, tree: open?.tree ?? workspace.headTree() };
      const run = { ...opened, contract: await withIntake(contract, workspace.directory, ledger.state, trusted) };
      if (run.contract.criteria.length === 0) return { reason: "nothing-to-do", detail: "Intake found no work." };
      if (open && !open.attempt && run.workspace.asCrashed) await judge(run, open, reply);
      else if (run.workspace.asCrashed) await enterCampaign(run, false);
      else await adopt(run, reply);

      const next = await untilAMakerIsNeeded(run, false);
      if ("reason" in next) return next;
      await sealJudge(run, beginIteration(run, next.criterion));
      hold = promptFor(run, next.criterion);
      return undefined;
    },
  );
  return ending ? { release: ending } : { hold };
}
