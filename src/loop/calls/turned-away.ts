// An agent whose program cannot work and yet exits 0, as one that is out of quota may. Pure.

import { NO_OBJECT } from "../../agents/reply.ts";
import type { Ending } from "../../ledger/events.ts";
import type { History } from "../../ledger/state.ts";
import { oneLine } from "../../system/text.ts";

/** These words alone prove nothing, since the work may be about quotas. */
const REFUSAL =
  /\b(?:quota|(?:rate|usage|session|daily|weekly|monthly|spending)[ _-]?limit|limit (?:reached|exceeded)|hit your limit|too many requests|credits?|billing|api[ _-]?key|log(?:ged)? ?in|unauthori[sz]ed|authentication)/i;

/** No model answers this many different claims in the very same words. */
const CRITERIA_ANSWERED_ALIKE = 3;

const withoutNumbers = (text: string | undefined): string | undefined => text?.replace(/\w*\d\w*/g, "0");

const cannotWork = (what: string, said: string): Ending => ({
  reason: "needs-human",
  detail: `${what}: ${oneLine(said.slice(-300), 300)}\nSee that its program can work.`,
});

/** After a checker has twice `said` something with no verdict in it: why no other criterion should wait for it, if none should. */
export function idleChecker(said: string, histories: Map<string, History>): Ending | undefined {
  const failedBefore = [...histories.values()].filter(({ parked }) => parked?.question.includes(NO_OBJECT));
  const isLasting = REFUSAL.test(said.slice(-300)) || failedBefore.length + 1 >= CRITERIA_ANSWERED_ALIKE;
  return isLasting ? cannotWork("The checker again gave no verdict", said || "It printed nothing.") : undefined;
}

/** After an attempt that changed nothing: why calling the maker again is useless, if its replies show that. */
export function idleMaker(histories: Map<string, History>, iteration: number): Ending | undefined {
  const failures = [...histories]
    .flatMap(([criterion, { deadEnds }]) => deadEnds.map((deadEnd) => ({ criterion, ...deadEnd })))
    .sort((a, b) => b.iteration - a.iteration);
  const said = failures[0]?.iteration === iteration ? failures[0].account : undefined;
  if (!said) return undefined;
  const other = failures.findIndex(({ account }) => withoutNumbers(account) !== withoutNumbers(said));
  const alike = other < 0 ? failures : failures.slice(0, other);
  const criteria = new Set(alike.map(({ criterion }) => criterion)).size;
  if (!(alike.length > 1 && REFUSAL.test(said)) && criteria < CRITERIA_ANSWERED_ALIKE) return undefined;
  return cannotWork("The maker changed nothing, and gave the same reply again", said);
}
