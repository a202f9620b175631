// Watch it fail: a new test that passes without the change shows nothing about the change.

import { type CheckResult, leafOf, namesOf, testsRun, without } from "../../guard/compare.ts";
import { type Edit, withJudgeFilesFrom } from "../../guard/edits.ts";
import { isTest, newTestCount } from "../../guard/findings.ts";
import { addedLines, differsOnlyInLayout, isImport } from "../../guard/test-text.ts";
import type { Watch } from "../../ledger/events.ts";
import type { TestReport } from "../../ledger/test-report.ts";
import type { CommandSpec } from "../../system/command.ts";
import { counted, listOf } from "../../system/text.ts";
import { baselineOf } from "../proving/baseline.ts";
import type { Candidate } from "../proving/candidate.ts";

/** What a run of the new tests on the old source shows, beside the baseline's run of the old tests. Pure. */
function readWatch(baseline: TestReport | undefined, { green, report }: CheckResult, added: number): Watch {
  const failing = without(namesOf(report, "failed"), namesOf(baseline, "failed"), leafOf);
  const said = (result: Watch["result"], words: string): Watch => ({
    result,
    summary: `Without the source change, ${words}`,
  });
  if (failing.length > 0)
    return said("red", `${counted(failing.length, "new or changed test")} went red: ${listOf(failing)}.`);
  const growth = testsRun(report) - testsRun(baseline);
  if (baseline && growth < added && (green || (report?.skipped ?? 0) > baseline.skipped))
    return said("unknown", "some of the new tests are skipped, or the check does not run them.");
  if (!green && baseline && growth < added)
    return said("red", "the new tests do not load or compile, so their assertions were not seen to fail.");
  if (green || growth > 0)
    return said("green", "the new or changed tests pass too. They show nothing about this change.");
  return said("unknown", "the check is red, but its output does not show that a new test is the reason.");
}

function addsTests(edits: Edit[]): boolean {
  const known = edits
    .filter(isTest)
    .map(({ before }) => before)
    .join("\n");
  const rewritten = edits.filter((edit) => isTest(edit) && !differsOnlyInLayout(edit.before, edit.after));
  return addedLines(known, rewritten.map(({ after }) => after).join("\n")).some((line) => !isImport(line));
}

/** Runs the tests as they are now on the pinned source, if the maker has added to both. */
export async function watchItFail(
  candidate: Candidate,
  command: CommandSpec,
  edits: Edit[],
): Promise<Watch | undefined> {
  const { trees, pin, tree } = candidate;
  if (!addsTests(edits)) return undefined;
  const testsOnly = withJudgeFilesFrom(trees, pin.tree, tree, edits);
  if (testsOnly === tree) return undefined;
  // Tests in a new source file cannot be had without that source.
  if (testsOnly === pin.tree)
    return {
      result: "unknown",
      summary: "The new tests are inside new source files, so they cannot run without the change.",
    };
  return readWatch(
    (await baselineOf(candidate, command)).report,
    await candidate.experiment(testsOnly, command, "watch"),
    newTestCount(edits),
  );
}
