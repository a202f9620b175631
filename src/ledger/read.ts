import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { messageOf, Refusal } from "../system/errors.ts";
import { linesOf } from "../system/lines.ts";
import type { Paths } from "../system/loop-paths.ts";
import { type Link, ORIGIN, unseal } from "./chain.ts";
import type { LedgerEvent } from "./events.ts";
import { apply } from "./fold.ts";
import { emptyState, type State } from "./state.ts";

export const ledgerFile = (paths: Paths): string => join(paths.home, "ledger.jsonl");
export const mirrorFile = (paths: Paths): string => join(paths.vault, "ledger.mirror");

export const sizeOf = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? 0;

/** The event on a line of `file`, which must follow `previous`. */
export function believed(file: string, line: string, previous: Link): LedgerEvent {
  try {
    return unseal(line, previous);
  } catch (error) {
    const next = "Put back an intact copy, or move the file away to start without its history.";
    throw new Refusal(`${file}:${previous.seq + 1}: This line cannot be believed: ${messageOf(error)}.`, next);
  }
}

/** The events of `file` from byte `start` on, each checked against the one before. */
export function* eventsOf(file: string, start = 0, from: Link = ORIGIN): Generator<LedgerEvent> {
  if (!existsSync(file)) return;
  let previous = from;
  for (const line of linesOf(file, start)) {
    const event = believed(file, line, previous);
    previous = event;
    yield event;
  }
}

/** The mirror is believed over the ledger, which an agent can reach. */
export const sourceFile = (paths: Paths): string =>
  sizeOf(mirrorFile(paths)) > 0 ? mirrorFile(paths) : ledgerFile(paths);

/** A loop's events, without writing anything. */
export const readEvents = (paths: Paths): Generator<LedgerEvent> => eventsOf(sourceFile(paths));

export function readState(paths: Paths): State {
  const state = emptyState();
  for (const event of readEvents(paths)) apply(state, event);
  return state;
}
