import type { LedgerEvent } from "../ledger/events.ts";
import { fenced, plain } from "../system/text.ts";
import { inline } from "./markdown-text.ts";

/** The Markdown entry of an iteration. `lines` are its events in words. */
export function iterationPage(startedAt: string, lines: string[], end: LedgerEvent<"iteration-ended">): string {
  const parts = [
    `# Iteration ${end.iteration}: ${inline(end.criterion)}`,
    `Outcome: ${end.outcome}. From ${startedAt} to ${end.at}.`,
    fenced(lines.filter(Boolean).join("\n")),
    ...(end.summary ? [fenced(plain(end.summary))] : []),
  ];
  return `${parts.join("\n\n")}\n`;
}
