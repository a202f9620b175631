import { dirname } from "node:path";
import { launchOf } from "../agents/launch.ts";
import { checkerPrompt } from "../agents/prompts/checker.ts";
import { readContext } from "../agents/prompts/parts.ts";
import { unenforceableCap } from "../agents/resolve.ts";
import type { Contract } from "../contract/schema.ts";
import { type Terms, termsOf } from "../contract/terms.ts";
import { ORIGIN } from "../ledger/chain.ts";
import { criterionStates, type Status } from "../ledger/criterion-state.ts";
import { type Entry, LEDGER_VERSION } from "../ledger/events.ts";
import { apply } from "../ledger/fold.ts";
import { readState } from "../ledger/read.ts";
import type { State } from "../ledger/state.ts";
import { withIntake } from "../plan/items.ts";
import { prove } from "../prove/prove.ts";
import type { Paths } from "../system/loop-paths.ts";
import { pathsOfContract } from "../system/loop-paths.ts";
import { redactorFor } from "../system/secrets.ts";
import { branchOf } from "../workspace/branch.ts";
import { promptToMake } from "./making/make.ts";
import { pick } from "./pick.ts";
import { missingCheck, preflight } from "./preflight.ts";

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
  /** The criterion that the prompts are for. */
  next?: string;
  maker?: PlannedCall;
  checker?: PlannedCall;
}

/** The state as it would be once a run had started and proven the tree. It runs the checks, and records nothing. */
async function supposedState(contract: Contract, terms: Terms, paths: Paths, fresh: boolean): Promise<State> {
  const [state, redact] = [readState(paths), redactorFor(paths.project)];
  const suppose = (entry: Entry): void => apply(state, { v: LEDGER_VERSION, at: "", prev: "", ...ORIGIN, ...entry });
  const tree = state.campaign?.tree ?? "";
  if (fresh || !state.campaign || state.campaign.met) suppose({ type: "campaign-started", terms, tree, head: "" });
  else if (state.campaign.terms.hash !== terms.hash) suppose({ type: "contract-changed", terms });

  for (const [index, { id, check }] of contract.criteria.entries()) {
    if (!check) continue;
    const { report: _, ...result } = await prove(check, {
      cwd: paths.project,
      timeoutMs: contract.budget.checkTime,
      times: 1,
    });
    const excerpt = result.excerpt && redact(result.excerpt);
    if (result.problem === "missing") throw missingCheck(result.command, excerpt ?? "");
    suppose({ type: "proof", ...result, excerpt, criterion: id, tree, definition: terms.criteria[index]?.definition });
  }
  return state;
}

/** What a run would do first. It runs the checks, since the prompts quote them, but calls no agent and records nothing. */
export async function planRun(written: Contract, fresh: boolean): Promise<Plan> {
  const paths = pathsOfContract(written);
  const contract = await withIntake(written, dirname(written.file), readState(paths));
  const { adapters, fallbacks, rubrics } = await preflight(contract);
  const [terms, directory] = [termsOf(contract), paths.project];
  const state = await supposedState(contract, terms, paths, fresh);
  const criteria = criterionStates(state);
  const workspace = paths.repository
    ? { isolation: contract.workspace.isolation, branch: branchOf(paths.name) }
    : { isolation: "none" };
  const blind = unenforceableCap({ contract, adapters, fallbacks })?.detail;
  const plan: Plan = { terms, blind, workspace, criteria: criteria.map(({ id, status }) => ({ id, status })) };
  const step = pick(criteria);
  const next = step?.action === "iterate" ? step.criterion : step?.criteria[0];
  const [criterion, criterionState] = [
    contract.criteria.find(({ id }) => id === next),
    criteria.find(({ id }) => id === next),
  ];
  if (!criterion || !criterionState || !state.campaign) return plan;

  const planned = async (role: "maker" | "checker", prompt: string): Promise<PlannedCall> => {
    const { command } = await launchOf(adapters[role], contract, {
      role,
      prompt,
      directory,
      remainingUsd: contract.budget.usd,
    });
    return { command, prompt };
  };
  const making = step?.action === "iterate";
  const green = criterionState.proof && { ...criterionState.proof, runs: Array<number>(criterion.confirm).fill(0) };
  const toChecker = checkerPrompt({
    goal: contract.goal,
    subjects: [{ criterion, proof: green }],
    rubrics: [...rubrics.values()].filter(({ name }) => name === criterion.rubric),
    context: readContext(contract.context, directory),
    diff: making ? "[the maker's change goes here]" : "",
  });
  const maker = making
    ? await planned("maker", promptToMake(contract, criterion, criterionState, state.campaign, state, directory))
    : undefined;
  return { ...plan, next, maker, checker: await planned("checker", toChecker) };
}
