// What a proof says about the masks in its check.

import type { Mask, ProofResult } from "../ledger/events.ts";
import { fingerprintOf } from "./noise/noise.ts";

/** A mask as a compiler would report it, with its repair on the next line. */
export const maskText = ({ file, line, message, repair }: Mask): string =>
  `${file ? `${file}:${line}: ` : ""}${message}\n  ${repair}`;

/** The result of a check that was not run, since its exit code would prove nothing. */
export function refusedAsMasked(command: string, masks: Mask[], exit: number): ProofResult {
  const excerpt = masks.map(maskText).join("\n");
  const fingerprint = fingerprintOf(masks.map(({ message }) => message).join("\n"));
  return { command, green: false, exit, runs: [], durationMs: 0, problem: "masked", masks, excerpt, fingerprint };
}
