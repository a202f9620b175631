import type { Activity } from "../../agents/activity.ts";
import { tokensOf } from "../../ledger/cost.ts";
import type { Campaign, Meter, State } from "../../ledger/state.ts";
import { formatDuration } from "../../system/duration.ts";
import { oneLine } from "../../system/text.ts";
import { rowText } from "../rows.ts";
import { callerOf, spendingWords, waitingWords } from "../words.ts";

export interface Moment {
  state: State;
  activity: Activity;
  /** In milliseconds since the epoch. */
  now: number;
}

/** One thing under way. A crew has one for each lane. */
export interface Task {
  by: "planner" | "maker" | "checker" | "referee" | "core";
  agent?: string;
  criterion?: string;
  /** For an agent, the tool that it is using or, in quotes, what it last said. */
  doing?: string;
  elapsedMs: number;
}

export const clock = (ms: number): string => (ms < 1000 ? "0s" : formatDuration(Math.floor(ms / 1000) * 1000));

function coreStep({ state: { campaign, waiting }, activity, now }: Moment): string {
  if (waiting) return `waiting ${waitingWords(waiting, now)}`;
  if (activity.step) return activity.step.text;
  if (!campaign || campaign.met) return "starting";
  if (campaign.open) return campaign.open.attempt ? "judging the attempt" : "between the maker and the guard";
  return campaign.calls === 0 ? "taking the baseline" : "deciding what comes next";
}

export function tasksOf(moment: Moment): Task[] {
  const { state, activity, now } = moment;
  if (!state.run) return [];
  if (state.run.suspended)
    return [
      { by: "core", doing: "suspended until `fg` in its terminal", elapsedMs: Math.max(0, now - state.run.clock) },
    ];
  const calls = state.calls.map(({ role, as, agent, criterion, log, at }): Task => {
    const elapsedMs = Math.max(0, now - Date.parse(at));
    return {
      by: callerOf({ role, as }),
      agent: oneLine(agent),
      criterion,
      doing: activity.calls[log]?.text,
      elapsedMs,
    };
  });
  if (calls.length > 0 && !state.waiting) return calls;
  const elapsedMs = Math.max(0, now - (activity.step?.since ?? state.run.clock));
  return [...calls, { by: "core", doing: coreStep(moment), elapsedMs }];
}

export const taskWords = ({ by, agent, criterion, doing, elapsedMs }: Task): string =>
  by === "core"
    ? `${doing} (${clock(elapsedMs)})`
    : `${by} (${agent}) on ${criterion} for ${clock(elapsedMs)}${doing ? `: ${doing}` : ""}`;

/** The campaign with the time since its last event, and with the calls under way, whose cost may be unknown so far. */
export function spentSoFar(campaign: Campaign, { state: { run, calls }, activity, now }: Moment): Campaign {
  const usages = calls.map(({ log }) => activity.calls[log]?.usage ?? {});
  function add(cap: "tokens" | "usd", figures: (number | undefined)[]): [number, Meter] {
    const [known, meter] = [figures.filter((figure) => figure !== undefined), campaign.meters[cap]];
    const unknownCalls = meter.unknownCalls + figures.length - known.length;
    const sum = known.reduce((sum, figure) => sum + figure, campaign.spent[cap]);
    return [sum, { ...meter, unknownCalls, maxCallCost: meter.maxCallCost ?? known[0] }];
  }
  const [tokens, tokensMeter] = add("tokens", usages.map(tokensOf));
  const [usd, usdMeter] = add(
    "usd",
    usages.map(({ usd }) => usd),
  );
  const ms = campaign.spent.ms + (run && !run.suspended && !campaign.met ? Math.max(0, now - run.clock) : 0);
  return { ...campaign, spent: { ...campaign.spent, ms, tokens, usd }, meters: { tokens: tokensMeter, usd: usdMeter } };
}

/** A sign of life for a log that has been silent. */
export function heartbeatText(moment: Moment): string {
  const { campaign } = moment.state;
  const spent = campaign ? ` Spent: ${spendingWords(spentSoFar(campaign, moment))}.` : "";
  return rowText({ label: "still", text: `${tasksOf(moment).map(taskWords).join("; ")}.${spent}` });
}
