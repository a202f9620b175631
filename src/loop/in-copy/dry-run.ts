import { posix } from "node:path";
import { launchOf } from "../../agents/launch.ts";
import { checkerPrompt } from "../../agents/prompts/checker.ts";
import { readContext } from "../../agents/prompts/parts.ts";
import { plannerPrompt } from "../../agents/prompts/planner.ts";
import { unenforceableCap } from "../../agents/resolve.ts";
import { rubricsOf } from "../../contract/checks.ts";
import type { Contract, LeftOut } from "../../contract/schema.ts";
import type { Terms } from "../../contract/terms.ts";
import { termsOf } from "../../contract/terms.ts";
import { ORIGIN } from "../../ledger/chain.ts";
import type { Status } from "../../ledger/criterion-state.ts";
import { criterionStates, wantsPlan } from "../../ledger/criterion-state.ts";
import type { Entry } from "../../ledger/events.ts";
import { LEDGER_VERSION } from "../../ledger/events.ts";
import { apply } from "../../ledger/fold.ts";
import { plansIn } from "../../ledger/planning.ts";
import { readState } from "../../ledger/read.ts";
import type { State } from "../../ledger/state.ts";
import { withIntake } from "../../plan/items.ts";
import { withPlans } from "../../plan/planning/criteria.ts";
import { runIn } from "../../prove/in-folder.ts";
import type { Proven } from "../../prove/prove.ts";
import { prove } from "../../prove/prove.ts";
import { checkerMayRun } from "../../review/brief.ts";
import type { CommandSpec } from "../../system/command.ts";
import { Git } from "../../system/git.ts";
import { pathsOfContract } from "../../system/loop-paths.ts";
import type { Redact } from "../../system/secrets.ts";
import { redactorFor } from "../../system/secrets.ts";
import { branchOf } from "../../workspace/branch.ts";
import { historyGit } from "../../workspace/in-place/snapshot-store.ts";
import { checkoutSandbox } from "../../workspace/sandbox/confinement.ts";
import { TemporaryFolders } from "../../workspace/temporary.ts";
import { candidateOf } from "../context.ts";
import { logName } from "../journal.ts";
import { LOG_IN_COPY } from "../making/failure-log.ts";
import { promptToMake } from "../making/prompt.ts";
import { proveNumbers } from "../measuring/prove.ts";
import { pick } from "../pick.ts";
import type { ResolvedPlugins } from "../preflight.ts";
import { missingCheck, preflight } from "../preflight.ts";
import { loggedAs } from "../proving/candidate.ts";
import type { RunOptions } from "../run.ts";
import { isolationOf } from "../run.ts";
import type { InCopyOptions } from "./run-in-copy.ts";
import { runInCopy } from "./run-in-copy.ts";
import type { StartOptions } from "./starting-commit.ts";
import { startingCommit } from "./starting-commit.ts";

export interface PlannedCall {
  command: string[];
  prompt: string;
}

export interface Plan {
  terms: Terms;
  /** Why a run would call no agent: a cap that cannot be enforced. */
  blind?: string;
  workspace: { isolation: string; branch?: string };
  criteria: { id: string; status: Status }[];
  /** Of a work list: how many items are marked as done, which are left out, and which the planner would break down. */
  intake?: { done: number; leftOut: LeftOut[]; toPlan: string[] };
  /** The criterion that the prompts are for. */
  next?: string;
  planner?: PlannedCall;
  maker?: PlannedCall;
  checker?: PlannedCall;
}

type Given = StartOptions & Pick<RunOptions, "isolation">;

/** Runs each criterion's check once, on the tree that a run would start from and where it would run them. */
async function tryChecks(
  contract: Contract,
  resolved: ResolvedPlugins,
  state: State,
  given: Given,
  options: InCopyOptions,
): Promise<Map<string, Proven>> {
  const results = new Map<string, Proven>();
  const runEach = async (run: (command: CommandSpec) => Promise<Proven>): Promise<Map<string, Proven>> => {
    // A planned criterion's tests are not in that tree.
    for (const { id, check, planned } of contract.criteria) if (check && !planned) results.set(id, await run(check));
    return results;
  };
  const paths = pathsOfContract(contract);
  const { repository, project } = paths;
  if (!repository || (contract.workspace.proveIn === "workspace" && isolationOf(contract, state, given) === "branch"))
    return runEach((command) =>
      prove(command, {
        cwd: project,
        sandbox: checkoutSandbox(contract, paths),
        timeoutMs: contract.budget.checkTime,
        times: 1,
        signal: options.controller.signal,
      }),
    );
  using temporary = new TemporaryFolders(contract, paths, new Git(repository.root));
  const commit = await startingCommit(temporary, state, given);
  return await runInCopy({ contract, resolved, temporary, commit, since: commit }, options, async (run) => {
    for (const proof of await proveNumbers(candidateOf(run))) results.set(proof.criterion ?? "", proof);
    return runEach((command) => runIn(run.folders.proof, command, loggedAs(run, logName(run.journal, "check"))));
  });
}

/** The state as it would be once a run had started and had these results. */
function supposedState(
  state: State,
  terms: Terms,
  results: Map<string, Proven>,
  fresh: boolean,
  redact: Redact,
): State {
  const suppose = (entry: Entry): void => apply(state, { v: LEDGER_VERSION, at: "", prev: "", ...ORIGIN, ...entry });
  const tree = state.campaign?.tree ?? "";
  if (fresh || !state.campaign || state.campaign.met) suppose({ type: "campaign-started", terms, tree, head: "" });
  else if (state.campaign.terms.hash !== terms.hash) suppose({ type: "contract-changed", terms });

  for (const { id, definition } of terms.criteria) {
    const proven = results.get(id);
    if (!proven) continue;
    const { report: _, ...result } = proven;
    const excerpt = result.excerpt && redact(result.excerpt);
    if (result.problem === "missing") throw missingCheck(result.command, excerpt ?? "");
    suppose({ type: "proof", ...result, excerpt, criterion: id, tree, definition });
  }
  return state;
}

/** What a run would do first. It runs the checks, since the prompts quote them, but calls no agent and records nothing. */
export async function planRun(written: Contract, given: Given, options: InCopyOptions): Promise<Plan> {
  const [paths, { fresh = false }] = [pathsOfContract(written), given];
  const known = readState(paths);
  const [ongoing, isolation] = [
    known.campaign?.met === false && !fresh ? known.campaign.tree : undefined,
    isolationOf(written, known, given),
  ];
  const listed = await withIntake(
    written,
    known,
    ongoing ? { git: historyGit(paths), tree: ongoing } : undefined,
    true,
  );
  const contract = withPlans(listed, fresh ? [] : plansIn(known.campaign?.plans));
  const resolved = await preflight(contract);
  const { adapters, fallbacks, rubrics } = resolved;
  const [terms, directory] = [termsOf(contract), paths.project];
  const state = supposedState(
    known,
    terms,
    await tryChecks(contract, resolved, known, given, options),
    fresh,
    redactorFor(directory),
  );
  const criteria = criterionStates(state);
  const workspace = paths.repository ? { isolation, branch: branchOf(paths.name) } : { isolation: "none" };
  const blind = unenforceableCap({ contract, adapters, fallbacks })?.detail;
  const plan: Plan = { terms, blind, workspace, criteria: criteria.map(({ id, status }) => ({ id, status })) };
  const { intakeDone: done = 0, leftOut = [], toPlan = [] } = contract;
  if (contract.intake) plan.intake = { done, leftOut, toPlan };
  const step = pick(criteria);
  const next = step?.action === "iterate" ? step.criterion : step?.criteria[0];
  const [criterion, criterionState] = [
    contract.criteria.find(({ id }) => id === next),
    criteria.find(({ id }) => id === next),
  ];
  if (!criterion || !criterionState || !state.campaign) return plan;

  const mayRun = checkerMayRun(contract, [criterion]);
  const planned = async (role: "maker" | "checker", prompt: string): Promise<PlannedCall> => {
    const { command } = await launchOf(adapters[role], contract, {
      role,
      mayRun: role === "checker" ? mayRun : undefined,
      prompt,
      directory,
      remainingUsd: contract.budget.usd,
    });
    return { command, prompt };
  };
  const making = step?.action === "iterate";
  if (making && wantsPlan(criterionState, state.campaign)) {
    const { adapters, contract: planning } = resolved.planner ?? { ...resolved, contract };
    const context = readContext(contract.context, directory, directory);
    const prompt = plannerPrompt({
      contract,
      whole: criterion,
      context,
      proofs: [],
      operator: state.operator,
      faults: [],
    });
    const { command } = await launchOf(adapters.maker, planning, { role: "maker", prompt, directory });
    return { ...plan, next, planner: { command, prompt } };
  }
  const green = criterionState.proof && { ...criterionState.proof, runs: Array<number>(criterion.confirm).fill(0) };
  const toChecker = checkerPrompt({
    goal: contract.goal,
    subjects: [{ criterion, proof: green, figures: criterion.measure && "[the figures go here]" }],
    mayRun,
    rubrics: rubrics.filter(({ name }) => rubricsOf(criterion).includes(name)),
    context: readContext(contract.context, directory, directory),
    plan: contract.intake?.plan,
    diff: making ? "[the maker's change goes here]" : "",
  });
  const log = isolation === "worktree" && paths.repository && criterionState.proof?.green === false;
  const folder = { directory, log: log ? posix.relative(`/${paths.prefix}`, `/${LOG_IN_COPY}`) : undefined };
  const maker = making ? await planned("maker", promptToMake(contract, state, criterion.id, folder)) : undefined;
  return { ...plan, next, maker, checker: await planned("checker", toChecker) };
}
