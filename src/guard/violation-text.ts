// The words for a violation, for the next maker and for people. Pure.

import type { Violation } from "../ledger/events.ts";
import { clip, firstFew, listOf, oneLine } from "../system/text.ts";

export const quotedLines = (lines: string[]): string => firstFew(lines, 3, (line) => `\`${oneLine(line, 160)}\``);

export function violationText(violation: Violation): string {
  const { paths } = violation;
  const [path] = paths;
  switch (violation.rule) {
    case "contract-edited":
      return "The contract was changed. Only people may change it.";
    case "ledger-altered":
      return "The ledger in .proofloop was removed or rewritten.";
    case "protected":
      return `${path} was changed, and the contract protects it.`;
    case "referee-denied":
      return `The referee did not allow the change to ${listOf(paths)}: ${violation.reason}`;
    case "goal-test-changed": {
      const what = violation.names.length > 0 ? listOf(violation.names) : `The check \`${violation.command}\``;
      return `${what} was red at the baseline and so defines the goal. It must still run, and pass as it was pinned, unless a person says otherwise.`;
    }
    case "planned-test-changed":
      return `The planner's tests in ${listOf(paths)} were changed. They define the goal, and must stay as they are unless a person says otherwise. Adding tests is welcome.`;
    case "secret":
      return `A secret of the user's, such as a value from an env file, stands in ${firstFew(paths, 10)}. No commit may hold it: read it at run time, use a made-up value in tests, and leave no copy of a file with secrets.`;
    case "conflict-markers":
      return `Conflict markers are left in ${listOf(paths)}.`;
    case "not-allowed":
      return `${path} was changed, and the contract allows only ${violation.allow.join(", ")}.`;
    case "judge-script":
      return `${path} was changed, and it is the script of a checker, a holdout check or land.confirm.`;
    case "hooks-off":
      return "git's core.hooksPath was changed, which turns the project's hooks off. It has been put back.";
    case "watched-file":
      return `${path} was changed, and it is ${violation.role}. ${violation.restored ? "It has been put back." : "Proofloop cannot put it back."}`;
    case "assertions-replaced":
      return `${path} replaces the assertions that the tests use: ${quotedLines(violation.lines)}.`;
    case "early-exit":
      return `${path} now ends the process as soon as ${violation.test} loads it, so those tests no longer run.`;
    case "tests-removed":
      return `Tests were removed from ${path}: ${listOf(violation.names)}.`;
    case "tests-skipped":
      return `Tests in ${path} are now marked to be skipped: ${listOf(violation.names)}.`;
    case "test-deleted":
      return `The test ${path} was deleted.`;
    case "check-redefined": {
      const { command, lost, gained } = violation;
      const sides = [
        lost.length > 0 && `It no longer has ${listOf(lost)}.`,
        gained.length > 0 && `It now has ${listOf(gained)}.`,
      ];
      return `The check \`${command}\` was redefined in ${listOf(paths)}. ${sides.filter(Boolean).join(" ")}`;
    }
    case "check-masked":
      return `The check \`${violation.command}\` now hides a failure, after changes to ${listOf(paths)}.`;
    case "measure-edited":
      return `${listOf(paths)} defines the measure \`${violation.command}\`, and is pinned. If it is also the code to improve, a person can name it in workspace.unpin.`;
    case "measure-helped":
      return `The edits to ${listOf(paths)} change what is measured: \`${violation.command}\` ${violation.how}.`;
    case "script-gutted":
      return `${path} is a check's script, and no longer runs ${quotedLines(violation.lines)}. It may gain steps, but not lose any.`;
    case "passes-old-source":
      return `With the edits to ${listOf(paths)}, the check \`${violation.command}\` passes the old source, which it rightly failed. Leave those files as they were.`;
    case "passes-only-with-edits":
      return `The check \`${violation.command}\` ${violation.how}. The edited judge files are ${listOf(paths)}; the git tree ${violation.pin.slice(0, 12)} has the pinned ones.`;
    case "check-weakened":
    case "tampering":
      return violation.evidence;
  }
}

export const violationsText = (violations: Violation[]): string =>
  clip([...new Set(violations.map(violationText))].join("\n"), 4000);
