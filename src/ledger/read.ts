import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { messageOf, Refusal } from "../system/errors.ts";
import { linesOf } from "../system/lines.ts";
import type { Places } from "../system/places.ts";
import { type Link, ORIGIN, unseal } from "./chain.ts";
import type { LedgerEvent } from "./events.ts";
import { apply } from "./fold.ts";
import { emptyState, type State } from "./state.ts";

export const ledgerFile = (places: Places): string => join(places.home, "ledger.jsonl");
export const mirrorFile = (places: Places): string => join(places.vault, "ledger.mirror");

export const sizeOf = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? 0;

/** The events of `file` from byte `start` on, each checked against the one before. */
export function* eventsOf(file: string, start = 0, from: Link = ORIGIN): Generator<LedgerEvent> {
  if (!existsSync(file)) return;
  let previous = from;
  for (const line of linesOf(file, start)) {
    let event: LedgerEvent;
    try {
      event = unseal(line, previous);
    } catch (error) {
      const next = "Put back an intact copy, or move the file away to start without its history.";
      throw new Refusal(`${file}:${previous.seq + 1}: This line cannot be believed: ${messageOf(error)}.`, next);
    }
    previous = event;
    yield event;
  }
}

/** A loop's events, without writing anything. The mirror is believed over the ledger, which an agent can reach. */
export const readEvents = (places: Places): Generator<LedgerEvent> =>
  eventsOf(sizeOf(mirrorFile(places)) > 0 ? mirrorFile(places) : ledgerFile(places));

export function readState(places: Places): State {
  const state = emptyState();
  for (const event of readEvents(places)) apply(state, event);
  return state;
}
