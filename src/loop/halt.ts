import type { Ending, Reason } from "../ledger/events.ts";

/** Ends the run from inside a step. */
export class Halt extends Error {
  readonly ending: Ending;

  constructor(reason: Reason, detail: string, awaits?: Ending["awaits"]) {
    super(detail);
    this.ending = { reason, detail, awaits };
  }

  static of({ reason, detail, awaits }: Ending): Halt {
    return new Halt(reason, detail, awaits);
  }
}
