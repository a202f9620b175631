// What a call costs, and what that means for the caps. Pure.

import type { Abilities, AgentFailure, Usage } from "proofloop/sdk";
import type { Prices } from "../contract/agent.ts";
import type { Budget } from "../contract/schema.ts";
import { tokensOf } from "../ledger/cost.ts";
import type { Campaign, Meter } from "../ledger/state.ts";

export interface Spending extends Pick<Campaign, "spent" | "meters"> {
  budget: Budget;
}

/** What counts against a cap. A call of unknown cost counts like the costliest one known. */
export const charged = (known: number, meter: Meter): number => known + meter.unknownCalls * (meter.maxCallCost ?? 0);

/** What is left of each cap that the contract has. */
export type Allowance = Pick<Budget, "tokens" | "usd">;

export const allowanceOf = ({ budget, spent, meters }: Spending, share = 1): Allowance => ({
  tokens: budget.tokens && (budget.tokens - charged(spent.tokens, meters.tokens)) * share,
  usd: budget.usd && Number(((budget.usd - charged(spent.usd, meters.usd)) * share).toFixed(6)),
});

/** What is left of an allowance after a call. A figure that the call did not give counts like the costliest one known. */
export function remainder({ tokens, usd }: Allowance, usage: Usage, meters: Spending["meters"]): Allowance {
  return {
    tokens: tokens && tokens - (tokensOf(usage) ?? meters.tokens.maxCallCost ?? 0),
    usd: usd && Number((usd - (usage.usd ?? meters.usd.maxCallCost ?? 0)).toFixed(6)),
  };
}

/** Dollars are the agent's own figure, else its tokens at the contract's prices, else unknown. */
export function priced(usage: Usage, prices: Prices | undefined): Usage {
  const { usd, inputTokens, outputTokens, cacheReadTokens: read = 0, cacheWriteTokens: written = 0 } = usage;
  if (usd !== undefined || !prices || inputTokens === undefined || outputTokens === undefined) return usage;
  const { input, output, cacheRead = input, cacheWrite = input } = prices;
  const fresh = Math.max(0, inputTokens - read - written);
  const millionths = fresh * input + read * cacheRead + written * cacheWrite + outputTokens * output;
  return { ...usage, usd: Number((millionths / 1e6).toFixed(9)) };
}

/** The cap that a call with this usage has used up, if any. */
export function crossedCap(
  { inputTokens = 0, outputTokens = 0, usd = 0 }: Usage,
  left: Allowance,
): keyof Allowance | undefined {
  if (left.tokens !== undefined && inputTokens + outputTokens >= left.tokens) return "tokens";
  return left.usd !== undefined && usd >= left.usd ? "usd" : undefined;
}

/** Whether a call failed for a cause that lies with the agent's service, and not with its work. */
export const wasTurnedAway = ({ failure }: { failure?: AgentFailure }): boolean =>
  ["rate-limit", "outage", "authentication", "billing", "setup"].includes(failure?.kind ?? "");

/** What a call used, from its stream, else from its usage file. */
export function finalUsage(call: { usage?: Usage; failure?: AgentFailure; toolCalls: number }, filed?: Usage): Usage {
  const usage = call.usage ?? filed ?? {};
  if (usage.inputTokens || usage.outputTokens || usage.usd) return usage;
  // What a service turns away at once is not billed.
  if (call.toolCalls === 0 && wasTurnedAway(call)) return { inputTokens: 0, outputTokens: 0, usd: 0 };
  // No model answers without input: this is a server that does not count.
  return call.usage?.inputTokens === 0 ? {} : usage;
}

/** Why an agent is known in advance not to give the figure that a cap needs, with the remedy. `key` is its place in the contract. */
export function blindSpot(
  budget: Allowance,
  key: string,
  name: string,
  abilities: Abilities,
  prices?: Prices,
): string | undefined {
  const because = (cap: string, figure: string): string =>
    `budget.${cap} cannot be enforced, because ${name} (${key}) reports no ${figure}.`;
  const other = "Use another agent, or remove the cap from the contract.";
  if (budget.tokens && abilities.tokens === false) return `${because("tokens", "tokens")} ${other}`;
  if (!budget.usd || abilities.usd !== false) return undefined;
  if (abilities.tokens === false) return `${because("usd", "cost and no tokens")} ${other}`;
  if (prices) return undefined;
  return `${because("usd", "cost")} Give ${key} its dollars per million tokens, as in \`prices: { input: 1.25, output: 10 }\`, or cap budget.tokens instead.`;
}
