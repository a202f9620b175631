import type { Usage } from "proofloop/sdk";
import * as v from "valibot";

export const Tokens = v.nullish(v.pipe(v.number(), v.minValue(0)), 0);

export type TokenCount = Required<Omit<Usage, "usd">>;

export const NO_TOKENS: TokenCount = { inputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0, outputTokens: 0 };

export const plus = (a: TokenCount, b: TokenCount, sign = 1): TokenCount => ({
  inputTokens: a.inputTokens + sign * b.inputTokens,
  cacheReadTokens: a.cacheReadTokens + sign * b.cacheReadTokens,
  cacheWriteTokens: a.cacheWriteTokens + sign * b.cacheWriteTokens,
  outputTokens: a.outputTokens + sign * b.outputTokens,
});

export const total = (counts: TokenCount[]): TokenCount => counts.reduce((sum, next) => plus(sum, next), NO_TOKENS);
