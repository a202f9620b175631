// The hunks of a change to one file, and the file without each. Pure.

import { differsOnlyInLayout } from "../../guard/test-text.ts";
import type { Hunk } from "../../ledger/events.ts";
import { oneLine } from "../../system/text.ts";

const HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

export interface Undoable extends Hunk {
  /** The file's text with only this hunk undone. */
  undone(): string;
}

const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** `patch` leads from `before` to `after`, and has no lines of context. A hunk of comments or layout is left out. */
export function hunksOf(file: string, patch: string, before: string, after: string): Undoable[] {
  const [old, now] = [linesOf(before), linesOf(after)];
  return patch.split("\n").flatMap((header): Undoable | [] => {
    const [, from, removed = "1", to, added = "1"] = HEADER.exec(header) ?? [];
    if (!from) return [];
    // An empty side is numbered by the line before it.
    const [oldStart, start] = [Number(from) - Number(removed !== "0"), Number(to) - Number(added !== "0")];
    const [lost, gained] = [old.slice(oldStart, oldStart + Number(removed)), now.slice(start, start + Number(added))];
    if (differsOnlyInLayout(lost.join(""), gained.join(""))) return [];
    return {
      file,
      line: start + 1,
      added: gained.length,
      removed: lost.length,
      text: oneLine([...gained, ...lost].find((line) => line.trim()) ?? "", 120),
      undone: () => [...now.slice(0, start), ...lost, ...now.slice(start + gained.length)].join(""),
    };
  });
}

/** At most `count` of `items`, evenly spread. */
export const sampleOf = <Item>(items: Item[], count: number): Item[] =>
  items.filter((_, at) => Math.floor((at * count) / items.length) < Math.floor(((at + 1) * count) / items.length));
