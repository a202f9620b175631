import type { Activity } from "../agents/activity.ts";
import type { Budget } from "../contract/schema.ts";
import { criterionStates, type Status } from "../ledger/criterion-state.ts";
import type { Proof, Question, Reason, Verdict, WorkspaceRecord } from "../ledger/events.ts";
import type { Series } from "../ledger/series.ts";
import { knownSum, type Spent, type State } from "../ledger/state.ts";
import { type Item, itemsOf } from "./items.ts";
import { type Task, tasksOf } from "./live/now.ts";
import type { PlanReport } from "./plan.ts";
import { planReport } from "./plan.ts";

/** What the ledger cannot know. */
export interface Liveness {
  running: boolean;
  stopRequest?: string;
  /** Of a run that is live. */
  activity?: Activity;
}

export interface StatusReport {
  name: string;
  goal: string | null;
  running: boolean;
  /** Ctrl-Z has stopped the run that is live. */
  suspended: boolean;
  stopped: boolean;
  /** The last run died before it could end. */
  died: boolean;
  /** What is under way. */
  activity: Task[];
  /** Why the last run ended. Null while one is running, after a crash, and before the first. */
  reason: Reason | null;
  detail: string | null;
  iterations: number;
  /** A sum is null if no call reported it, and a lower bound if only some did. */
  spent: Pick<Spent, "ms" | "inputTokens" | "outputTokens"> & {
    tokens: number | null;
    usd: number | null;
    callsWithoutTokens: number;
    callsWithoutUsd: number;
  };
  budget: Budget | null;
  workspace: WorkspaceRecord | null;
  criteria: {
    id: string;
    claim: string;
    status: Status;
    attempts: number;
    proof?: Proof;
    verdict?: Verdict;
    parked?: Question;
    /** The ref that holds its unfinished work while another criterion has its turn. */
    shelved?: string;
    /** For a number: its baseline, its best figure and every attempt. */
    series?: Series;
  }[];
  /** What became of each criterion. */
  items: Item[];
  /** Null where no planner has been at work. */
  plan: PlanReport | null;
}

export function statusReport(name: string, state: State, { running, stopRequest, activity }: Liveness): StatusReport {
  const { campaign, ending } = state;
  const sum = (cap: "tokens" | "usd"): number | null => (campaign ? knownSum(campaign, cap) : 0);
  return {
    name,
    goal: campaign?.terms.goal ?? null,
    running,
    suspended: running && state.run?.suspended === true,
    stopped: stopRequest !== undefined,
    died: state.run !== undefined && !running,
    activity: activity ? tasksOf({ state, activity, now: Date.now() }) : [],
    reason: ending?.reason ?? null,
    detail: ending?.detail ?? null,
    iterations: campaign?.iterations ?? 0,
    spent: {
      ms: campaign?.spent.ms ?? 0,
      inputTokens: campaign?.spent.inputTokens ?? 0,
      outputTokens: campaign?.spent.outputTokens ?? 0,
      tokens: sum("tokens"),
      usd: sum("usd"),
      callsWithoutTokens: campaign?.meters.tokens.unknownCalls ?? 0,
      callsWithoutUsd: campaign?.meters.usd.unknownCalls ?? 0,
    },
    budget: campaign?.terms.budget ?? null,
    workspace: state.workspace ?? null,
    criteria: criterionStates(state).map(({ id, claim, status, history, proof, verdict }) => {
      return {
        id,
        claim,
        status,
        attempts: history.attempts,
        proof,
        verdict,
        parked: history.parked,
        shelved: history.shelved?.ref,
        series: history.series,
      };
    }),
    items: itemsOf(state),
    plan: planReport(campaign),
  };
}
