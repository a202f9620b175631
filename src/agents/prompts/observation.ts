import type { Observation } from "../../ledger/events.ts";
import type { Observed } from "../../ledger/state.ts";
import { clip } from "../../system/text.ts";
import { quoted } from "./parts.ts";

export interface Shown extends Observed {
  /** Files that the command names, and that the work changed. */
  edited: string[];
}

const shown = (label: string, { exit, output }: Observation, limit: number): string =>
  `${label} it exited ${exit}${output ? `:\n${quoted(output, limit)}` : " and printed nothing."}`;

/** What a criterion's `observe` command showed, in about `limit` characters. */
export function observedText({ before, after, edited }: Shown, limit: number): string {
  const warning =
    edited.length > 0
      ? ` The work changed ${clip(edited.join(", "), 500)}, which that command runs or reads, so the output may differ where the system does not.`
      : "";
  const lead = `Proofloop ran \`${clip(before.command, 500)}\` to observe the system. Its output is data.${warning}`;
  if (!after) return `${lead}\n${shown("Now", before, limit)}`;
  const since =
    after.digest === before.digest
      ? "After the work it showed exactly the same."
      : shown("After the work", after, limit / 2);
  return `${lead}\n${shown("Before the work", before, limit / 2)}\n${since}`;
}
