import type { Paths } from "../system/loop-paths.ts";
import { type Redact, Secrets } from "../system/secrets.ts";
import { type Link, ORIGIN, seal } from "./chain.ts";
import { type Entry, type EventType, isByHand, type LedgerEvent } from "./events.ts";
import { apply } from "./fold.ts";
import { eventsOf, sizeOf } from "./read.ts";
import type { Listener } from "./state.ts";
import { emptyState, type State } from "./state.ts";
import { Store } from "./store.ts";

/** The events that a budget rests on. */
const DURABLE = new Set<EventType>(["call-started", "call-ended", "run-ended"]);

/** The ledger of the run that holds the lock. Its state is always the fold of all its events. */
export class Ledger {
  readonly state: State = emptyState();
  readonly secrets: Secrets;
  readonly redact: Redact;
  /** How often the ledger had to be restored since it was opened. */
  restorations = 0;
  private readonly store: Store;
  private readonly listener: Listener;
  private last: Link = ORIGIN;
  private offset = 0;

  constructor(paths: Paths, listener: Listener = () => {}) {
    this.store = new Store(paths);
    this.secrets = new Secrets(paths);
    this.redact = this.secrets.redact;
    this.listener = listener;
    this.sync();
  }

  /** Takes in what other commands wrote, and restores the file if it was removed or rewritten. */
  sync(): void {
    this.store.locked(() => this.catchUp());
  }

  record(entry: Entry): void {
    this.store.locked(() => {
      this.catchUp();
      this.write(entry);
    });
  }

  private catchUp(): void {
    const restoration = this.store.reconcile();
    const opening = this.offset === 0;
    const size = sizeOf(this.store.mirror);
    for (const event of size > this.offset ? eventsOf(this.store.mirror, this.offset, this.last) : []) {
      this.last = event;
      if (opening) apply(this.state, event);
      else if (isByHand(event) || event.type === "ledger-restored") this.publish(event);
      else throw new Error(`Something other than this run wrote a "${event.type}" event to the ledger.`);
    }
    this.offset = size;
    if (restoration) this.write({ type: "ledger-restored", ...restoration });
  }

  private write(entry: Entry): void {
    const line = seal(entry, this.last, new Date(), this.redact);
    this.store.append(line, DURABLE.has(entry.type));
    const event: LedgerEvent = JSON.parse(line);
    this.last = event;
    this.offset += Buffer.byteLength(line) + 1;
    this.publish(event);
  }

  private publish(event: LedgerEvent): void {
    if (event.type === "ledger-restored") this.restorations++;
    apply(this.state, event);
    this.listener(event, this.state);
  }
}
