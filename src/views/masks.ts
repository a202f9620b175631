import type { ProofResult } from "../ledger/events.ts";
import { maskText } from "../prove/masked.ts";

const UNSEEN_SHOWN = 3;

/** What `prove` says about masks, before its last line. */
export function maskLines({ masks = [], unseen = [], allowMasked }: ProofResult): string[] {
  const more = unseen.length - UNSEEN_SHOWN;
  return [
    ...masks.map(maskText),
    ...(masks.length > 0 && !allowMasked
      ? ["The check was not run. To run it all the same, pass --allow-masked."]
      : []),
    ...unseen.slice(0, UNSEEN_SHOWN).map((what) => `proofloop: could not see ${what}`),
    ...(more > 0 ? [`proofloop: could not see ${more} more, which --json lists`] : []),
  ];
}
