// The words in which lists give an item's state and priority.

import type { WorkItem } from "proofloop/sdk";

const DONE = /^(?:done|closed|completed?|finished|resolved|pass(?:ed|es|ing)|implemented|shipped)$/i;
const NOT_NOW =
  /^(?:deferred|postponed|cancell?ed|skipped|blocked|optional|on.hold|won.?t.?(?:do|fix)|(?:in.)?review|pinned)$/i;
const RANKS = ["critical", "high", "medium", "low"];

/** A status that is not known leaves the item open. */
export const stateOf = (status = ""): Pick<WorkItem, "done" | "leftOut"> => ({
  done: DONE.test(status),
  leftOut: NOT_NOW.test(status) ? `its status is "${status}"` : undefined,
});

/** 2 for `2`, `P2` and `medium`. */
export function priorityOf(said = ""): number | undefined {
  const rank = /^p?-?\d+(?:\.\d+)?$/i.test(said) ? Number(said.replace(/^p/i, "")) : undefined;
  return rank ?? (RANKS.includes(said.toLowerCase()) ? RANKS.indexOf(said.toLowerCase()) : undefined);
}
