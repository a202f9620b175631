// What a referee's reply comes to. Pure.

import * as v from "valibot";
import { closingObject } from "../agents/reply.ts";
import type { AllowedChange, Ruling } from "../ledger/events.ts";
import type { Operator } from "../ledger/operator.ts";
import { oneLine } from "../system/text.ts";

const Reply = v.object({
  ruling: v.pipe(v.string(), v.trim(), v.toLowerCase(), v.picklist(["allow", "deny"])),
  quote: v.fallback(v.string(), ""),
  reason: v.fallback(v.string(), ""),
});

/** The words on which a change may be allowed. */
export type Authority = Record<AllowedChange["source"], string[]>;

/** Models change case, spacing and punctuation when they quote. Whole words must agree. */
const wordsOf = (text: string): string =>
  ` ${(
    text
      .normalize("NFKC")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  ).join(" ")} `;

/** Scripts without spaces have no words to agree. */
const standsIn = (quote: string, text: string): boolean =>
  wordsOf(quote).trim() !== "" &&
  wordsOf(text).includes(
    /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/u.test(quote)
      ? wordsOf(quote).trim()
      : wordsOf(quote),
  );

export const sourceOf = (quote: string, authority: Authority): AllowedChange["source"] | undefined =>
  (["operator", "contract"] as const).find((source) => authority[source].some((text) => standsIn(quote, text)));

/** Anything but an `allow` with a true quote is a `deny`. */
export function readRuling(reply: string, authority: Authority): Ruling {
  const { success, output } = v.safeParse(Reply, closingObject(reply));
  if (!success) return { ruling: "deny", reason: "Its reply does not end with a ruling." };
  const [quote, reason] = [oneLine(output.quote, 1000), oneLine(output.reason, 1000) || "It gave no reason."];
  if (output.ruling === "deny") return { ruling: "deny", reason };
  if (sourceOf(output.quote, authority)) return { ruling: "allow", quote, reason };
  const where =
    authority.contract.length > 0 ? "the goal, the claim, an answer or steering" : "a person's answer or steering";
  return {
    ruling: "deny",
    reason: `It would allow the change, but its quote ${JSON.stringify(quote)} does not stand in ${where}.`,
  };
}

/** What a person has said that bears on these criteria. */
export const operatorsWords = ({ steering, answers }: Operator, criteria: string[]): string[] => [
  ...steering,
  ...answers.flatMap(({ criterion, text }) => (criteria.includes(criterion) ? text : [])),
];
