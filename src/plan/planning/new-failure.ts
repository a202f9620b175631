// Whether a planner's tests fail for a reason of their own. Pure.

import type { OldFailures } from "../../contract/schema.ts";
import { type CheckResult, leafOf, namesOf, without } from "../../guard/compare.ts";
import { declaredTests } from "../../guard/test-text.ts";
import { allRunners } from "../../host/runners.ts";
import type { ProofResult } from "../../ledger/events.ts";
import { matches } from "../../system/patterns.ts";

export type Trial = CheckResult & Pick<ProofResult, "fingerprint" | "problem" | "exit" | "excerpt" | "tests">;

const failuresIn = ({ report, broken = 0 }: Trial): number => (report?.failed ?? 0) + broken;

/** A run that failed before any test, as for want of a manifest, has no failures to tell from new ones. */
const ranTests = ({ report }: Trial): boolean => !!report && report.passed + report.failed > 0;

/** A shell exits so when it cannot start a program. */
const NOT_STARTED = [126, 127];

/** Whether the run got as far as trying tests. */
export const hasRun = ({ problem, exit }: Trial): boolean =>
  (problem === undefined || problem === "reported-failures") && !NOT_STARTED.includes(exit);

/** Whether the check fails `after` in a way in which it did not `before`. */
export function failsAnew(before: Trial, after: Trial): boolean {
  if (after.green || !hasRun(after)) return false;
  if (before.green) return true;
  if (!after.report || !ranTests(before))
    return (!after.report || failuresIn(after) > 0) && after.fingerprint !== before.fingerprint;
  const named = without(namesOf(after.report, "failed"), namesOf(before.report, "failed"));
  return named.length > 0 || (after.broken ?? 0) > (before.broken ?? 0) || failuresIn(after) > failuresIn(before);
}

/** Whether two runs had the same number of tests, with the same outcomes. One that broke off may not have reached them all. */
export const runsTheSame = (one: Trial, other: Trial): boolean =>
  !!one.tests &&
  !one.broken &&
  !other.broken &&
  (["passed", "failed", "skipped"] as const).every((outcome) => one.tests?.[outcome] === other.tests?.[outcome]);

/** The failures from before the plan, which may stay. Undefined where the whole check must become green. */
export function oldFailuresOf(before: Trial, after: Trial): OldFailures | undefined {
  const { report, broken = 0 } = before;
  if (before.green || !report || !ranTests(before) || failuresIn(before) === 0) return undefined;
  const skipped = Math.max(report.skipped, after.report?.skipped ?? 0);
  return { names: namesOf(report, "failed"), failed: report.failed, skipped, broken };
}

/** Whether a declaration is sure to be a test's, and its name to be the one that is reported. */
const isReported = (path: string, name: string): boolean =>
  allRunners().some(({ source }) => matches(source?.reported?.files, path) && matches(source?.reported?.name, name));

const declaredIn = (files: Map<string, string>): string[] =>
  [...files].flatMap(([path, text]) =>
    [...declaredTests(text)].flatMap(([name, isSkipped]) => (!isSkipped && isReported(path, name) ? name : [])),
  );

/**
 * The planner's tests that must be seen to pass beside older failures, at which a runner may stop. `files` are its texts, by path.
 * They are those that newly fail, less computed names and a runner's word for a hook. Where nothing compiles yet, they are those declared.
 */
export function testsToPass(before: Trial, after: Trial, files: Map<string, string>): string[] {
  const text = [...files.values()].join("\n");
  const failing = without(namesOf(after.report, "failed"), namesOf(before.report, "failed"))
    .map(leafOf)
    .filter((name) => text.includes(name));
  const declared = after.broken && namesOf(before.report, "passed").length > 0 ? declaredIn(files) : [];
  // A name is matched as a part of a test's, and must not draw in one that may go on failing.
  const older = [...namesOf(before.report, "failed", "skipped"), ...namesOf(after.report, "skipped")];
  return [...new Set([...failing, ...declared])].filter((name) => !older.some((test) => test.includes(name)));
}
