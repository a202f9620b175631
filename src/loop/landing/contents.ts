// What a commit holds, for the ledger.

import { type Edit, judgeEdits } from "../../guard/edits.ts";
import { isTest } from "../../guard/findings.ts";
import { addedLines, declaredTests, differsOnlyInLayout, lostLines } from "../../guard/test-text.ts";
import type { CommitContents, TestChange } from "../../ledger/events.ts";
import { oneLine } from "../../system/text.ts";
import { isDependencyFile } from "../../workspace/installers/installs.ts";
import type { Trees } from "../../workspace/trees/trees.ts";

const FILES_KEPT = 20;
const NAMES_KEPT = 10;

function kindOf({ status, kind, before, after }: Edit): TestChange["kind"] {
  if (status !== "modified") return status;
  const onlyGrew =
    kind !== "fixture" &&
    !differsOnlyInLayout(before, after) &&
    addedLines(before, after).length > 0 &&
    lostLines(before, after).length === 0;
  return onlyGrew ? "extended" : "changed";
}

function testChange(edit: Edit): TestChange {
  const known = declaredTests(edit.before);
  const added = isTest(edit) ? [...declaredTests(edit.after).keys()].filter((name) => !known.has(name)) : [];
  return { path: edit.path, kind: kindOf(edit), added: added.slice(0, NAMES_KEPT).map((name) => oneLine(name)) };
}

export function contentsOf(trees: Trees, from: string, to: string, prefix: string): CommitContents {
  const files = trees.changedPaths(from, to);
  const tests = judgeEdits(trees, from, to, { prefix, scripts: new Set() })
    .filter((edit) => (isTest(edit) || edit.kind === "fixture") && !isDependencyFile(edit.path))
    // If not all are kept, a reader needs the old tests that changed more than the new ones.
    .toSorted((a, b) => Number(a.status === "added") - Number(b.status === "added"));
  return {
    changed: files.length,
    files: files.slice(0, FILES_KEPT),
    testsChanged: tests.length,
    tests: tests.slice(0, FILES_KEPT).map(testChange),
  };
}
