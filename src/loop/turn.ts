// A maker's turn: from a folder that is ready for it, to the files that it left.

import type { Call } from "../agents/process.ts";
import { criterionStates } from "../ledger/criterion-state.ts";
import type { OpenIteration } from "../ledger/state.ts";
import { historyOf, ownerOfWork } from "../ledger/state.ts";
import { planPath } from "../plan/plan-file.ts";
import type { GitPosition, Workspace } from "../workspace/folder.ts";
import type { LoopBranch } from "../workspace/loop-branch.ts";
import { STEERING_FILE, STOP_FILE } from "../workspace/stop-request.ts";
import type { Share } from "./calls/caller.ts";
import { prepareChecker } from "./checking.ts";
import type { Run } from "./context.ts";
import type { Journal } from "./journal.ts";
import { campaignOf, criterionStateOf } from "./journal.ts";
import type { Made } from "./making/attempt.ts";
import { outputsOf, turnId } from "./making/attempt.ts";
import type { Merged } from "./making/conflicts.ts";
import { failureLog, handOverLog } from "./making/failure-log.ts";
import { promptToMake } from "./making/prompt.ts";
import { shelve, withShelvedWork } from "./making/shelve.ts";
import type { WatchedFolder } from "./making/watched-files.ts";
import { backUpWatched, hiddenProtectedFiles, restoreWatched } from "./making/watched-files.ts";
import { guardContract } from "./operator.ts";
import { enterTests, withTests } from "./planning/enter.ts";
import { requireSetUp } from "./proving/candidate.ts";

const watchedFolder = ({ contract, journal, folders }: Run, workspace: Workspace): WatchedFolder => ({
  contract,
  paths: journal.paths,
  workspace,
  holdsJudge: workspace === folders.inPlace || workspace === folders.proof,
});

/** A crew's makers start before any of their tests have entered the campaign's tree. */
export const startOf = (journal: Journal, branch: LoopBranch, criterion: string): string =>
  withTests(campaignOf(journal), branch, criterion)?.tree ?? campaignOf(journal).tree;

const resumedWork = ({ contract, journal, folders: { branch } }: Run, criterion: string): Merged | undefined =>
  withShelvedWork(
    { ...campaignOf(journal), tree: startOf(journal, branch, criterion) },
    branch,
    criterion,
    planPath(contract, branch.git),
  );

/** Brings a planned criterion's tests into the tree. Says whether it had any to bring. */
export async function bringTests({ journal, folders }: Run, criterion: string): Promise<boolean> {
  if (!enterTests(journal, folders.branch, criterion)) return false;
  await folders.workspace.follow(campaignOf(journal).tree);
  return true;
}

/** Fills a maker's folder. Returns the tree that it holds, if that has the criterion's shelved work. */
export async function prepareMaker(
  run: Run,
  workspace: Workspace,
  criterion: string,
  iteration: number,
): Promise<string | undefined> {
  const { journal, folders } = run;
  const campaign = campaignOf(journal);
  // Every folder is made before any agent is paid.
  if (!folders.scratch.isReady()) await prepareChecker(folders, campaign.tree);
  const resumed = resumedWork(run, criterion);
  // A manifest with conflict markers cannot be installed.
  const start = startOf(journal, folders.branch, criterion);
  const installFor = resumed?.conflicts.length ? start : undefined;
  const failure = await workspace.prepare(resumed?.tree ?? start, turnId(campaign, iteration), installFor);
  journal.signal.throwIfAborted();
  requireSetUp(failure);
  return resumed?.tree;
}

export const watchFiles = (run: Run, workspace: Workspace, iteration: number, tree: string): Promise<void> =>
  backUpWatched(watchedFolder(run, workspace), turnId(campaignOf(run.journal), iteration), tree);

/** Records the iteration before any agent starts, so that a crash still counts it. */
export function openIteration(
  { journal, folders }: Run,
  criterion: string,
  iteration: number,
  resumed?: string,
): OpenIteration {
  const campaign = campaignOf(journal);
  journal.ledger.record({
    type: "iteration-started",
    iteration,
    criterion,
    tree: campaign.tree,
    resumed,
    ...folders.workspace.position(),
  });
  if (!campaign.open) throw new Error("The iteration did not open.");
  return campaign.open;
}

/** Starts the next iteration in the run's own workspace. */
export async function beginTurn(run: Run, criterion: string): Promise<OpenIteration> {
  const [{ workspace }, iteration] = [run.folders, campaignOf(run.journal).iterations + 1];
  const resumed = await prepareMaker(run, workspace, criterion, iteration);
  await watchFiles(run, workspace, iteration, resumed ?? campaignOf(run.journal).tree);
  return openIteration(run, criterion, iteration, resumed);
}

/** The prompt for a maker whose folder is ready. */
export function promptFor(run: Run, workspace: Workspace, criterion: string): string {
  const { contract, journal, folders } = run;
  return promptToMake(contract, journal.ledger.state, criterion, {
    directory: workspace.directory,
    conflicts: resumedWork(run, criterion)?.conflicts,
    log: handOverLog(criterionStateOf(journal, criterion), journal.paths.home, workspace, folders),
  });
}

export function callMaker(
  run: Run,
  workspace: Workspace,
  start: Pick<OpenIteration, "criterion" | "iteration">,
  share?: Share,
): Promise<Call> {
  const { criterion, iteration } = start;
  const prompt = promptFor(run, workspace, criterion);
  const stronger = historyOf(campaignOf(run.journal), criterion).escalated ? run.escalation : undefined;
  const log = workspace === run.folders.inPlace ? failureLog(criterionStateOf(run.journal, criterion)) : undefined;
  return (stronger ?? run.caller).call(
    { role: "maker", as: stronger && "escalation", criterion, iteration, prompt, folder: workspace, handed: log },
    share,
  );
}

type Start = GitPosition & Pick<OpenIteration, "iteration" | "tree" | "resumed" | "at">;

/** The files that a maker left in `workspace`, and what it did beside them. `watched` says that this process saw it end. */
export async function collectTurn(
  run: Run,
  workspace: Workspace,
  start: Start,
  watched: boolean,
): Promise<Omit<Made, "call">> {
  const { contract, journal, folders } = run;
  const id = turnId(campaignOf(journal), start.iteration);
  const violations = [...guardContract(run, workspace === folders.inPlace), ...restoreWatched(journal, workspace, id)];
  // A file's time may lag behind the clock by a tick of the kernel's.
  const startedAt = Date.parse(start.at) - 10;
  const folder = watchedFolder(run, workspace);
  // A watched file that has just been put back would look new.
  const hidden = folder.holdsJudge && violations.length === 0 ? hiddenProtectedFiles(folder, startedAt) : [];
  const outputs = outputsOf(contract, workspace === folders.proof);
  outputs.globs.push(...hidden.map((path) => path.slice(journal.paths.prefix.length).replace(/[*?[\\]/g, "\\$&")));
  const turn = { ...start, id, watched, outputs, tree: start.resumed ?? start.tree, startedAt };
  // Once merged, a maker's version of these would pass for the user's word.
  const operators = [STEERING_FILE, STOP_FILE].map((name) => journal.paths.prefix + name);
  const found = folders.branch.trees.mix(await workspace.collect(turn), turn.tree, operators);
  return { found, root: workspace.root, violations };
}

/** Shelves the unlanded work of any criterion but those that are `next`, with what it installed. Says whether there was any. */
export async function shelveOthers({ journal, folders }: Run, next: string[]): Promise<boolean> {
  const campaign = campaignOf(journal);
  const { tree } = campaign;
  if (!shelve(journal, folders.branch, next)) return false;
  await folders.workspace.discard(tree, campaign.tree);
  return true;
}

/** Passes a criterion that has stalled to the agent of `maker.escalate`, which starts from what has landed. Says whether there was one. */
export async function escalateStalled(run: Run): Promise<boolean> {
  const { journal, contract, escalation } = run;
  const [campaign, agent] = [campaignOf(journal), contract.maker.escalate?.agent];
  const stalled = criterionStates(journal.ledger.state).find(
    ({ status, history }) => status === "stalled" && !history.escalated,
  );
  if (!escalation || !agent || !stalled || campaign.iterations >= contract.budget.iterations) return false;
  if (ownerOfWork(campaign) === stalled.id) await shelveOthers(run, []);
  journal.ledger.record({ type: "escalated", criterion: stalled.id, agent });
  return true;
}
