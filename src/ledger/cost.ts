import type { Usage } from "proofloop/sdk";

/** What some calls used. A sum is null if no call reported it, and a lower bound if only some did. */
export interface Cost {
  calls: number;
  tokens: number | null;
  usd: number | null;
  callsWithoutTokens: number;
  callsWithoutUsd: number;
}

export type Unit = "tokens" | "usd";

export const NO_COST: Cost = { calls: 0, tokens: 0, usd: 0, callsWithoutTokens: 0, callsWithoutUsd: 0 };

export const callsWithout = (cost: Cost, unit: Unit): number =>
  unit === "usd" ? cost.callsWithoutUsd : cost.callsWithoutTokens;

/** Undefined if the call gave neither figure. */
export const tokensOf = ({ inputTokens, outputTokens }: Usage): number | undefined =>
  (inputTokens ?? outputTokens) === undefined ? undefined : (inputTokens ?? 0) + (outputTokens ?? 0);

export function costOfCall(usage: Usage): Cost {
  const [tokens, usd] = [tokensOf(usage) ?? null, usage.usd ?? null];
  return {
    calls: 1,
    tokens,
    usd,
    callsWithoutTokens: Number(tokens === null),
    callsWithoutUsd: Number(usd === null),
  };
}

export function plus(a: Cost, b: Cost): Cost {
  const calls = a.calls + b.calls;
  const without = (unit: Unit): number => callsWithout(a, unit) + callsWithout(b, unit);
  const sum = (unit: Unit): number | null =>
    calls > 0 && without(unit) === calls ? null : Number(((a[unit] ?? 0) + (b[unit] ?? 0)).toFixed(9));
  return {
    calls,
    tokens: sum("tokens"),
    usd: sum("usd"),
    callsWithoutTokens: without("tokens"),
    callsWithoutUsd: without("usd"),
  };
}

/** An even share of `cost` for one of `parts`. */
export const shareOf = (cost: Cost, parts: number): Cost => ({
  ...cost,
  tokens: cost.tokens === null ? null : cost.tokens / parts,
  usd: cost.usd === null ? null : cost.usd / parts,
});
