// Unlanded work on top of what has landed since, with conflict markers where the two disagree.

import type { Violation } from "../../ledger/events.ts";
import type { Trees } from "../../workspace/trees/trees.ts";

export interface Merged {
  tree: string;
  conflicts: string[];
}

/** The trees without and with the work. */
export interface Work {
  from: string;
  to: string;
}

const LABELS: Record<string, string> = { "<": "landed work", "|": "before both", ">": "your earlier work" };
/** git labels each side with its commit. */
const GIT_MARKER = /^(([<|>])\2{6,}) [0-9a-f]{7,}(?::[^\r\n]*)?/gm;
const MARKER = new RegExp(`[<|>]{7} (?:${Object.values(LABELS).join("|")})`, "g");
const DIVIDER = /^={7}\r?$/gm;

/** The work's tick is left out, since git takes ticks on neighbouring lines for a conflict. */
export const mergeWork = (trees: Trees, { from, to }: Work, landed: string, plan: string | undefined): Merged =>
  trees.merge(from, landed, trees.mix(to, from, plan ? [plan] : []));

/** Labels the markers for a maker. A file that can hold none, such as a picture or a deleted one, stays as it has landed. */
export function withMarkers(trees: Trees, { tree, conflicts }: Merged, landed: string): Merged {
  if (conflicts.length === 0) return { tree, conflicts };
  const marked = new Map<string, string>();
  for (const [path, text] of trees.texts(tree, conflicts)) {
    const labelled = text.replace(GIT_MARKER, (_line, marker: string, sign: string) => `${marker} ${LABELS[sign]}`);
    if (labelled !== text && !text.includes("\uFFFD")) marked.set(path, labelled);
  }
  const unmarked = conflicts.filter((path) => !marked.has(path));
  return { tree: trees.rewrite(trees.mix(tree, landed, unmarked), marked), conflicts };
}

/** The markers that an attempt has left. A file may have such lines of its own, as the underline of a heading. */
export function markersLeft(trees: Trees, earlier: Work, landed: string, attempt: string): Violation[] {
  const changed = trees.changedPaths(landed, attempt);
  const versions = [attempt, landed, earlier.from, earlier.to].map((tree) => trees.texts(tree, changed));
  const paths = changed.filter((path) => {
    const counts = (pattern: RegExp): number[] => versions.map((texts) => texts.get(path)?.match(pattern)?.length ?? 0);
    const [[markers = 0, known = 0], [dividers = 0, theirs = 0, before = 0, own = 0]] = [
      counts(MARKER),
      counts(DIVIDER),
    ];
    return markers > known || dividers > theirs + Math.max(0, own - before);
  });
  return paths.length > 0 ? [{ rule: "conflict-markers", paths }] : [];
}
