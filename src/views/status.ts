import type { Budget } from "../contract/schema.ts";
import type { Proof, Question, Reason, Verdict, WorkspaceRecord } from "../ledger/events.ts";
import { type Standing, type Status, standingsOf } from "../ledger/standing.ts";
import type { Spent, State } from "../ledger/state.ts";
import { oneLine, plain } from "../system/text.ts";
import { HEADLINES, nextStep, proofWords, spendingWords, waitingWords } from "./words.ts";

/** What the ledger cannot know. */
export interface Liveness {
  running: boolean;
  stopRequest?: string;
}

export interface StatusReport {
  name: string;
  goal: string | null;
  running: boolean;
  stopped: boolean;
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
  }[];
}

export function statusReport(name: string, state: State, { running, stopRequest }: Liveness): StatusReport {
  const { campaign, ending } = state;
  const sum = (cap: "tokens" | "usd"): number | null =>
    campaign?.meters[cap].unknownCalls && campaign.meters[cap].dearest === undefined
      ? null
      : (campaign?.spent[cap] ?? 0);
  return {
    name,
    goal: campaign?.terms.goal ?? null,
    running,
    stopped: stopRequest !== undefined,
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
    criteria: standingsOf(state).map(({ id, claim, status, history, proof, verdict }) => {
      return { id, claim, status, attempts: history.attempts, proof, verdict, parked: history.parked };
    }),
  };
}

/** How things stand, in a sentence, and what comes next. */
export function outlook(
  { ending, campaign, run, workspace, waiting }: State,
  { running, stopRequest }: Liveness,
): [now: string, next: string] {
  if (running)
    return [
      stopRequest ? "Stopping." : waiting ? `Waiting ${waitingWords(waiting, Date.now())}.` : "Running.",
      "Wait, or end it with `proofloop stop`.",
    ];
  if (stopRequest) return [`Stopped. ${stopRequest}`, "Go on with `proofloop resume`, then `proofloop run`."];
  if (ending)
    return [
      `${ending.reason}: ${HEADLINES[ending.reason]}\n${ending.detail}`,
      nextStep(ending, campaign, workspace?.branch),
    ];
  if (!run && campaign?.open)
    return ["An interactive agent has the open iteration.", "Let it finish, or take over with `proofloop run`."];
  if (run) return ["The last run died before it could end.", "`proofloop run` carries on from there."];
  return [campaign ? "The last run was refused." : "No campaign has started.", "Start with `proofloop run`."];
}

function criterionLine({ id, status, claim, proof, verdict }: Standing): string {
  const evidence = [proof && `check ${proofWords(proof)}`, verdict && `verdict ${verdict.verdict}`]
    .filter(Boolean)
    .join("; ");
  return `  ${status.padEnd(11)}${id}: ${oneLine(claim, 100)}${evidence && `\n${" ".repeat(13)}${evidence}`}`;
}

export function statusText(state: State, liveness: Liveness): string {
  const { campaign } = state;
  const [now, next] = outlook(state, liveness);
  const body = campaign
    ? [
        "",
        `Goal: ${oneLine(campaign.terms.goal)}`,
        ...standingsOf(state).map(criterionLine),
        "",
        `Spent: ${spendingWords(campaign)}.`,
      ]
    : [];
  return plain([now, ...body, `Next: ${next}`].join("\n"));
}
