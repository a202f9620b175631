// What commands other than `run` do to a ledger.

import { seal } from "../ledger/chain.ts";
import type { Entry, LedgerEvent } from "../ledger/events.ts";
import { isByHand } from "../ledger/events.ts";
import { Ledger } from "../ledger/ledger.ts";
import { Store } from "../ledger/store.ts";
import type { Paths } from "../system/loop-paths.ts";
import { Secrets } from "../system/secrets.ts";

/** Adds one event from outside a run, in a time that does not grow with the ledger. */
export function recordByHand(paths: Paths, entry: Entry): LedgerEvent {
  if (!isByHand(entry)) throw new Error(`Only a run may record a "${entry.type}" event.`);
  const [store, redact] = [new Store(paths), new Secrets(paths).redact];
  const write = (next: Entry): LedgerEvent => {
    const line = seal(next, store.lastLink(), new Date(), redact);
    store.append(line, false);
    return JSON.parse(line);
  };
  return store.locked(() => {
    const restoration = store.reconcile(true);
    if (restoration) write({ type: "ledger-restored", ...restoration });
    return write(entry);
  });
}

/** Creates the ledger, or restores it from its mirror. */
export function repairLedger(paths: Paths): { events: number; restored: boolean } {
  const { state, restorations } = new Ledger(paths);
  return { events: state.events, restored: restorations > 0 };
}
