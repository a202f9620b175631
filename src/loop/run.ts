import { reportedUsage } from "../agents/usage-file.ts";
import { ContractFile } from "../contract/contract-file.ts";
import type { Contract } from "../contract/schema.ts";
import type { Ending, WorkspaceRecord } from "../ledger/events.ts";
import { Ledger } from "../ledger/ledger.ts";
import { plansIn } from "../ledger/planning.ts";
import type { Listener, State } from "../ledger/state.ts";
import { withProgress } from "../measure/words.ts";
import { withIntake } from "../plan/items.ts";
import { leftOutSentence, noWorkDetail } from "../plan/left-out.ts";
import { withPlans } from "../plan/planning/criteria.ts";
import { messageOf, Refusal } from "../system/errors.ts";
import { forgetHookEnvironment } from "../system/git.ts";
import { pathsOfContract } from "../system/loop-paths.ts";
import { endDescendants } from "../system/processes/descendants.ts";
import { OWN_MARK } from "../system/processes/watchdog.ts";
import { VERSION } from "../system/runtime.ts";
import { removeHome } from "../workspace/copies/location.ts";
import { requireLease } from "../workspace/lease.ts";
import type { Opened, OpenRequest } from "../workspace/open.ts";
import { openFolders } from "../workspace/open.ts";
import { lockCheckout, lockRun } from "../workspace/run-lock.ts";
import { sandboxRecord } from "../workspace/sandbox/confinement.ts";
import { stopRequest } from "../workspace/stop-request.ts";
import { advance, leavingWorkInPlace } from "./advance.ts";
import { Caller } from "./calls/caller.ts";
import { enterCampaign } from "./campaign.ts";
import type { Run } from "./context.ts";
import { Halt } from "./halt.ts";
import { timeLost, watchForInterrupts } from "./interrupts.ts";
import type { Journal } from "./journal.ts";
import { finishPublishing } from "./landing/publish.ts";
import { folderObserver, someOf } from "./observer.ts";
import type { ResolvedPlugins } from "./preflight.ts";
import { preflight } from "./preflight.ts";
import { noticeSteeringFile } from "./steering.ts";
import { EXIT_CODES, stoppedOnRequest } from "./stop.ts";

export interface RunOptions {
  /** Start a new campaign. */
  fresh?: boolean;
  acceptContract?: boolean;
  ifRed?: boolean;
  /** Start from the commit, without the user's uncommitted work. */
  committed?: boolean;
  /** Where the maker works, whatever the contract says. */
  isolation?: "branch" | "worktree";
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
  if (!(diedAtWork(state) || state.contractEdited) || state.campaign?.terms.hash.startsWith(contract.hash)) return;
  const when = state.contractEdited ? "while a maker was at work" : "since an iteration was interrupted";
  throw new Refusal(
    `The contract has changed ${when}, so the agent may have changed it.`,
    "Read it. If the change is yours, run `proofloop run --accept-contract`.",
  );
}

/** Where the maker works. A campaign that goes on stays where it began, unless someone says otherwise. Pure. */
export function isolationOf(
  { workspace }: Contract,
  state: State,
  { isolation, fresh }: Pick<RunOptions, "isolation" | "fresh">,
): "branch" | "worktree" {
  const staysInPlace = state.campaign?.met === false && !fresh && state.workspace?.isolation === "branch";
  return isolation ?? workspace.isolation ?? (staysInPlace ? "branch" : "worktree");
}

/** What the folders need to know of the ledger and the command line. Pure. */
function requestOf(contract: Contract, state: State, options: RunOptions): Omit<OpenRequest, "observer"> {
  const [{ campaign, byproducts, makersInPlace }, { fresh = false, adopt = false }] = [state, options];
  const ongoing = campaign?.met === false && !fresh;
  const interrupted = !!campaign?.open && !campaign.open.attempt;
  return {
    isolation: isolationOf(contract, state, options),
    tree: campaign?.tree,
    base: campaign?.baseline.base,
    originTree: makersInPlace?.originTree ?? (ongoing ? campaign.baseline.tree : undefined),
    makersUntil: interrupted ? Number.POSITIVE_INFINITY : makersInPlace?.until,
    byproducts: byproducts.created,
    midIteration: ongoing && (!!campaign.open || !!campaign.crew?.lanes.length),
    committed: !!(options.committed || options.ifRed),
    scheduled: !!options.ifRed,
    makers: options.parallel ?? 1,
    ongoing,
    interrupted,
    fresh,
    adopt,
  };
}

/** Opens the run in the ledger, and closes the calls that a crash left open. */
function recordStart({ ledger, paths }: Journal, { plugins }: ResolvedPlugins, workspace?: WorkspaceRecord): void {
  const { calls } = ledger.state;
  ledger.record({
    type: "run-started",
    version: VERSION,
    plugins,
    workspace,
    mark: OWN_MARK,
    lostMs: timeLost(paths, ledger.state),
  });
  for (const { log, role } of calls)
    ledger.record({ type: "call-ended", log, role, usage: reportedUsage(paths, log) ?? {}, ended: "crashed" });
}

function recordUncommitted({ ledger }: Journal, { start, folders: { branch } }: Opened): void {
  if (!start) return;
  const { hasUncommitted: taken, withheld } = start;
  const differing = new Set(taken ? start.files : branch.trees.changedPaths(branch.headTree(), start.tree));
  const files = start.files.filter((path) => differing.has(path));
  const submodules = start.editedSubmodules;
  if (files.length + withheld.length + submodules.length > 0)
    ledger.record({ type: "uncommitted", ...someOf(files), withheld: someOf(withheld).files, submodules, taken });
}

/** Does a run's work, and turns whatever ends it into a named reason. Only a refusal is thrown. */
async function endingOf<Result>({ ledger }: Journal, work: () => Promise<Result>): Promise<Result | Ending> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Halt) return error.ending;
    if (!(error instanceof Refusal))
      return { reason: "needs-human", detail: `${messageOf(error)}\nThe work so far is kept.` };
    ledger.record({ type: "run-refused", detail: error.message });
    throw error;
  }
}

/** Takes the lock, opens the ledger and the folders, does `work`, and records why the run ended or, without a reason, that it paused. */
export async function withRun<Result extends Ending | undefined>(
  contract: Contract,
  options: RunOptions,
  work: (run: Run, opened: Opened) => Promise<Result>,
): Promise<Result | Ending> {
  const { controller = new AbortController() } = options;
  const [contractFile, paths] = [new ContractFile(contract.file), pathsOfContract(contract)];
  forgetHookEnvironment();
  using held = new DisposableStack();
  held.defer(lockRun(paths).release);
  requireLease(paths);
  if (!paths.repository && (options.parallel ?? 1) > 1)
    throw new Refusal("--parallel needs a git repository, in which to merge the makers' work.");
  const ledger = new Ledger(paths, options.listener);
  const journal = { ledger, paths, signal: controller.signal };
  const inPlace = !paths.repository || isolationOf(contract, ledger.state, options) === "branch";
  if (inPlace) held.defer(lockCheckout(paths).release);
  if (ledger.state.run) await endDescendants({ mark: ledger.state.run.mark });
  if (!options.acceptContract) requireTrustedContract(contract, ledger.state);
  const resolved = await preflight(contract);
  const sandbox = sandboxRecord(contract, inPlace);

  const finish = (reached: Result | Ending): Result | Ending => {
    const ending = reached && withProgress(reached, ledger.state.campaign);
    const named: Ending | undefined = ending;
    ledger.record(named ? { type: "run-ended", ...named, exit: EXIT_CODES[named.reason] } : { type: "run-paused" });
    return ending;
  };
  const stopped = stopRequest(paths);
  if (stopped) {
    recordStart(journal, resolved);
    return finish(stoppedOnRequest(stopped));
  }

  const observer = folderObserver(contract, journal);
  // An event before the run's first would count the time since a crash as running time.
  const early: [ref: string, summary: string][] = [];
  const { kept } = observer;
  observer.kept = (...note) => void early.push(note);
  const opened = await openFolders(contract, paths, { ...requestOf(contract, ledger.state, options), observer });
  const { folders, start } = opened;
  const proveIn = paths.repository && folders.proof === folders.workspace ? "workspace" : undefined;
  recordStart(journal, resolved, { ...folders.workspace.record, proveIn, sandbox });
  observer.kept = kept;
  for (const note of early) kept(...note);
  finishPublishing(journal, folders.branch.git);
  recordUncommitted(journal, opened);
  held.defer(watchForInterrupts(paths, ledger, controller));
  const run = {
    contract,
    contractFile,
    journal,
    folders,
    caller: new Caller({ contract, ...resolved }, journal),
    escalation: resolved.escalation && !options.adopt ? new Caller(resolved.escalation, journal) : undefined,
    planner: resolved.planner && new Caller(resolved.planner, journal),
    rubrics: resolved.rubrics,
  };
  try {
    return finish(await endingOf(journal, () => work(run, opened)));
  } catch (error) {
    // A refusal before the first call drops the campaign, and a branch that was made for it goes too.
    if (start && !start.before && !ledger.state.campaign) folders.branch.move(folders.branch.head(), undefined);
    throw error;
  }
}

/** Gives the run its criteria from intake and from the campaign's plans. False if that leaves nothing to do. */
export async function takeIntake(run: Run): Promise<boolean> {
  const [{ state }, { branch, inPlace }] = [run.journal.ledger, run.folders];
  // An agent that works in place may have committed a plan with its own ticks.
  const tree = (inPlace && state.campaign?.open?.tree) || branch.headTree();
  run.contract = await withIntake(run.contract, state, { git: branch.git, tree }, !inPlace);
  const { leftOut = [] } = run.contract;
  if (leftOut.length > 0) run.journal.ledger.record({ type: "items-left-out", leftOut });
  run.contract = withPlans(run.contract, plansIn(state.campaign?.plans));
  return run.contract.criteria.length > 0 || !!state.campaign?.open;
}

export const noWork = ({ contract }: Run): Ending => ({ reason: "nothing-to-do", detail: noWorkDetail(contract) });

const namingLeftOut = ({ contract }: Run, ending: Ending): Ending =>
  EXIT_CODES[ending.reason] === 0
    ? { ...ending, detail: `${ending.detail} ${leftOutSentence(contract)}`.trim() }
    : ending;

/** Runs the loop until it ends for one named reason. */
export const runLoop = (contract: Contract, options: RunOptions = {}): Promise<Ending> =>
  withRun(contract, options, async (run, { resumes, reserve, start }): Promise<Ending> => {
    const { journal, folders } = run;
    const [merged, head] = [start?.merged && !!journal.ledger.state.campaign?.landed, folders.branch.find()?.commit];

    const work = async (): Promise<Ending> => {
      noticeSteeringFile(journal, !resumes);
      await reserve();
      await enterCampaign(run, { fresh: options.fresh ?? false, resumes });
      return advance(run, options.ifRed || run.contract.intakeItems === 0, options.parallel);
    };
    const ending = namingLeftOut(run, (await takeIntake(run)) ? await leavingWorkInPlace(run, work) : noWork(run));
    if (!merged || EXIT_CODES[ending.reason] !== 0 || folders.branch.head() !== head) return ending;
    removeHome(folders.home);
    return { ...ending, merged: true };
  });
