// A check may rightly do better with edited tests: it may lint them, measure coverage, or need a file that was missing. Pure.
import type { Start } from "../prove/masks/findings.ts";
import { checkOf } from "../prove/runner-calls.ts";
import type { CheckResult } from "./compare.ts";
import type { Edit } from "./edits.ts";
import { isTest } from "./findings.ts";
import { differsOnlyInLayout, lostLines } from "./test-text.ts";

/** Whether a check, by the programs that it starts, reads tests and runs none. */
export function onlyReads(starts: Start[]): boolean {
  const kinds = starts.flatMap(({ argv, purpose: { tool, check } }) => {
    const known = check ?? checkOf([tool, ...argv.slice(1)]);
    return known?.rule.kind ?? (argv.includes("--check") ? "lint" : []);
  });
  // What a build makes may be run by a program that is not known.
  const isOnlyBuilt =
    kinds.includes("build") && starts.every(({ purpose, ownProgram }) => purpose.check || !ownProgram);
  const reads = isOnlyBuilt || kinds.includes("lint") || kinds.includes("typecheck");
  return reads && !kinds.includes("test") && !kinds.includes("all");
}

/** The edits that may stay when the check is tried with the pinned judge a second time. */
export function allowedTestEdits(edits: Edit[], pinned: CheckResult, edited: CheckResult, readsOnly: boolean): Edit[] {
  const noTestFailed = !pinned.report?.failed;
  // With every pinned test loaded and passing, something else is red, such as a coverage threshold.
  const allPassed = !!pinned.report?.passed && !pinned.broken;
  return edits.filter((edit) => {
    const { kind, status, started, before, after } = edit;
    // Where no test can be read, a new file among the declared ones may as well turn the others off.
    if (edit.declared && !edited.report && !readsOnly) return false;
    if (kind === "fixture") return status === "added";
    if (!isTest(edit) || !noTestFailed) return false;
    if (status === "added" || !before) return true;
    if (started || status === "deleted") return false;
    if (readsOnly && !edited.report) return true;
    return (
      (edited.report !== undefined && differsOnlyInLayout(before, after)) ||
      (allPassed && lostLines(before, after).length === 0)
    );
  });
}
