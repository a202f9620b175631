// The settings of a request that some servers refuse. Pure.

import type { Endpoint } from "proofloop/sdk";
import type { Fault } from "./faults.ts";

export interface Terms {
  /** The Messages API wants a limit for a reply. It may exceed the model's own, or not fit in its context. */
  replyTokens: number;
  /** Chat completions count a stream's tokens only if asked to. */
  asksForUsage: boolean;
}

export const FIRST_TERMS: Terms = { replyTokens: 16_000, asksForUsage: true };
const FEWEST_REPLY_TOKENS = 2000;

/** The terms to try next, if the server has refused one of these by name. */
export function relaxed(terms: Terms, { status, text }: Fault, api: Endpoint["api"]): Terms | undefined {
  if (status !== 400 && status !== 422) return undefined;
  if (api === "openai")
    return terms.asksForUsage && text.includes("stream_options") ? { ...terms, asksForUsage: false } : undefined;
  const isTooMany = terms.replyTokens > FEWEST_REPLY_TOKENS && /max_tokens|in the completion|output tokens/.test(text);
  return isTooMany ? { ...terms, replyTokens: terms.replyTokens / 2 } : undefined;
}
