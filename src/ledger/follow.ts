import { linesOf } from "../system/lines.ts";
import type { Paths } from "../system/loop-paths.ts";
import { type Link, ORIGIN } from "./chain.ts";
import type { LedgerEvent } from "./events.ts";
import { apply } from "./fold.ts";
import { believed, sizeOf, sourceFile } from "./read.ts";
import { emptyState, type State } from "./state.ts";

/** Reads a ledger that another process writes. Each event is read and folded once, and nothing is written. */
export class Follower {
  state: State = emptyState();
  private last: Link = ORIGIN;
  private offset = 0;
  private readonly paths: Paths;

  constructor(paths: Paths) {
    this.paths = paths;
  }

  /** The events since the last look. `state` is the one after the event that was last yielded. */
  *news(): Generator<LedgerEvent> {
    const file = sourceFile(this.paths);
    const size = sizeOf(file);
    // The user has removed the loop's history.
    if (size < this.offset) [this.state, this.last, this.offset] = [emptyState(), ORIGIN, 0];
    for (const line of size > this.offset ? linesOf(file, this.offset) : []) {
      const event = believed(file, line, this.last);
      this.last = event;
      this.offset += Buffer.byteLength(line) + 1;
      apply(this.state, event);
      yield event;
    }
  }
}
