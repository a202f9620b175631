import { reportedUsage } from "../agents/usage-file.ts";
import { PinnedContract } from "../contract/pinned-contract.ts";
import type { Contract } from "../contract/schema.ts";
import type { Ending, WorkspaceRecord } from "../ledger/events.ts";
import { Ledger, type Listener } from "../ledger/ledger.ts";
import type { State } from "../ledger/state.ts";
import { withIntake } from "../plan/items.ts";
import { messageOf, Refusal } from "../system/errors.ts";
import { type Paths, pathsOfContract } from "../system/loop-paths.ts";
import { endDescendants } from "../system/processes/descendants.ts";
import { OWN_MARK } from "../system/processes/watchdog.ts";
import { VERSION } from "../system/runtime.ts";
import { requireLease } from "../workspace/lease.ts";
import { type Memory, openWorkspace } from "../workspace/open.ts";
import { lockRun } from "../workspace/run-lock.ts";
import { stopRequest } from "../workspace/stop-request.ts";
import { advance } from "./advance.ts";
import { enterCampaign } from "./campaign.ts";
import { Halt, type Run } from "./context.ts";
import { timeLost, watchForInterrupts } from "./interrupts.ts";
import { preflight, type ResolvedPlugins } from "./preflight.ts";
import { noticeSteeringFile } from "./steering.ts";
import { EXIT_CODES, stoppedOnRequest } from "./stop.ts";

export interface RunOptions {
  /** Start a new campaign. */
  fresh?: boolean;
  acceptContract?: boolean;
  ifRed?: boolean;
  /** Uncommitted work is no reason to refuse: the caller judges it as an attempt. */
  adopt?: boolean;
  /** How many makers may work at once. */
  parallel?: number;
  /** Aborting it with a `Halt` ends the run in good order. */
  controller?: AbortController;
  listener?: Listener;
}

/** Whether an agent was at work when the last run died, so that nobody has seen what it left. */
const diedAtWork = ({ campaign, calls }: State): boolean =>
  calls.length > 0 || (!!campaign?.open && !campaign.open.suspended);

function requireTrustedContract(contract: Contract, state: State): void {
  if (!diedAtWork(state) || state.campaign?.terms.hash.startsWith(contract.hash)) return;
  const cause = "The contract has changed since an iteration was interrupted, so the agent may have changed it.";
  throw new Refusal(cause, "Read it. If the change is yours, run `proofloop run --accept-contract`.");
}

function memoryOf({ campaign, byproducts }: State, fresh: boolean): Memory {
  const open = campaign?.open;
  const crash = open && !open.suspended ? { head: open.attempt && open.head } : undefined;
  return { tree: campaign?.tree, base: campaign?.baseline.base, byproducts: byproducts.created, crash, fresh };
}

/** Opens the run in the ledger, and closes the call that a crash left open. */
function recordStart(ledger: Ledger, paths: Paths, { plugins }: ResolvedPlugins, workspace?: WorkspaceRecord): void {
  const { calls } = ledger.state;
  ledger.record({
    type: "run-started",
    version: VERSION,
    plugins,
    workspace,
    mark: OWN_MARK,
    lostMs: timeLost(paths, ledger.state),
  });
  for (const call of calls)
    ledger.record({
      type: "call-ended",
      log: call.log,
      role: call.role,
      usage: reportedUsage(paths, call.log) ?? {},
      ended: "crashed",
    });
}

/** Does a run's work, and turns whatever ends it into a named reason. Only a refusal is thrown. */
async function endingOf<Result>(run: Run, work: (run: Run) => Promise<Result>): Promise<Result | Ending> {
  try {
    return await work(run);
  } catch (error) {
    if (error instanceof Halt) return error.ending;
    if (!(error instanceof Refusal))
      return { reason: "needs-human", detail: `${messageOf(error)}\nThe work is in place.` };
    run.ledger.record({ type: "run-refused", detail: error.message });
    throw error;
  }
}

/** Takes the lock, opens the ledger and the workspace, does `work`, and records why the run ended or, without a reason, that it paused. */
export async function withRun<Result extends Ending | undefined>(
  contract: Contract,
  options: RunOptions,
  work: (run: Run) => Promise<Result>,
): Promise<Result | Ending> {
  const { controller = new AbortController() } = options;
  const pinnedContract = new PinnedContract(contract.file);
  const paths = pathsOfContract(contract);
  using held = new DisposableStack();
  held.defer(lockRun(paths, contract.workspace.isolation === "branch").release);
  requireLease(paths);
  if (!paths.repository && (options.parallel ?? 1) > 1)
    throw new Refusal("--parallel needs a git repository, for its worktrees.");
  const ledger = new Ledger(paths, options.listener);
  if (ledger.state.run) await endDescendants({ mark: ledger.state.run.mark });
  if (!options.acceptContract) requireTrustedContract(contract, ledger.state);
  const resolved = await preflight(contract);

  const finish = (ending: Result | Ending): Result | Ending => {
    const named: Ending | undefined = ending;
    ledger.record(named ? { type: "run-ended", ...named, exit: EXIT_CODES[named.reason] } : { type: "run-paused" });
    return ending;
  };
  const stopped = stopRequest(paths);
  if (stopped) {
    recordStart(ledger, paths, resolved);
    return finish(stoppedOnRequest(stopped));
  }

  const workspace = openWorkspace(contract, paths, {
    ...memoryOf(ledger.state, options.fresh ?? false),
    adopt: options.adopt,
  });
  recordStart(ledger, paths, resolved, workspace.record);
  held.defer(watchForInterrupts(paths, ledger, controller));
  return finish(
    await endingOf(
      { contract, pinnedContract, paths, workspace, ledger, ...resolved, signal: controller.signal },
      work,
    ),
  );
}

/** Runs the loop until it ends for one named reason. */
export const runLoop = (contract: Contract, options: RunOptions = {}): Promise<Ending> =>
  withRun(contract, options, async (opened): Promise<Ending> => {
    const { workspace, ledger } = opened;
    const open = workspace.asCrashed ? ledger.state.campaign?.open : undefined;
    const trusted = open && { workspace, tree: open.tree };
    const run = { ...opened, contract: await withIntake(contract, workspace.directory, ledger.state, trusted) };
    if (run.contract.criteria.length === 0 && !ledger.state.campaign?.open)
      return { reason: "nothing-to-do", detail: "Intake found no work." };
    noticeSteeringFile(run, !workspace.asCrashed);
    await enterCampaign(run, options.fresh ?? false);
    return advance(run, options.ifRed || run.contract.intakeItems === 0, options.parallel);
  });
