import type { Usage } from "proofloop/sdk";
import { tokensOf } from "../../ledger/state.ts";
import { dollars, grouped } from "../../system/text.ts";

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

export const figureWords = (figure: number, unit: Unit): string =>
  unit === "usd" ? dollars(figure) : grouped(Math.round(figure));

/** Such as "$1.20", "at least $1.20" or "unknown". */
export function costWords(cost: Cost, unit: Unit): string {
  const figure = cost[unit];
  return figure === null ? "unknown" : `${callsWithout(cost, unit) > 0 ? "at least " : ""}${figureWords(figure, unit)}`;
}

/** The unit that says most about `cost`. */
export const unitFor = ({ usd, tokens }: Cost): Unit => (usd === null && tokens !== null ? "tokens" : "usd");

/** One figure that needs no label. */
export function priceWords(cost: Cost): string {
  if (unitFor(cost) === "tokens") return `${costWords(cost, "tokens")} tokens`;
  return cost.usd === null ? "cost unknown" : costWords(cost, "usd");
}
