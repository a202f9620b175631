// What two runs of one check say about each other. Pure.

import type { TestOutcome, TestReport } from "../ledger/test-report.ts";
import { isNotATest } from "../prove/results/not-a-test.ts";
import { counted, listOf } from "../system/text.ts";

export interface CheckResult {
  green: boolean;
  report?: TestReport;
  /** The failures that are no test's, such as a file that does not load. */
  broken?: number;
}

export const namesOf = (report: TestReport | undefined, ...outcomes: TestOutcome[]): string[] =>
  (report?.cases ?? []).filter(({ outcome }) => outcomes.includes(outcome)).map(({ name }) => name);

/** `names` without one for each of `others`, since a name may occur more than once. */
export function without(names: string[], others: string[], key = (name: string): string => name): string[] {
  const counts = new Map<string, number>();
  for (const name of others.map(key)) counts.set(name, (counts.get(name) ?? 0) + 1);
  return names.filter((name) => {
    const left = counts.get(key(name)) ?? 0;
    counts.set(key(name), left - 1);
    return left <= 0;
  });
}

/** A test's own name, without the file and the groups that hold it. */
export const leafOf = (name: string): string => name.split(/::| > | › /).at(-1) ?? name;

/** Runners count a hook that fails as a test, and a test once for each of its parts that fails. */
const failedTests = (report: TestReport | undefined): string[] =>
  without([...new Set(namesOf(report, "failed"))], namesOf(report, "passed")).filter((name) => !isNotATest(name));

export const testsRun = (report: TestReport | undefined): number => (report?.passed ?? 0) + failedTests(report).length;

const namesAll = (report: TestReport): boolean =>
  namesOf(report, "passed").length >= report.passed && report.passed > 0;

/**
 * How `now`, a run that exited 0, falls short of the baseline's tests. `isWritten` tells a name that stands in the tests'
 * code from one that they compute, which honest work may change.
 */
export function shortfall(
  baseline: TestReport,
  now: TestReport | undefined,
  isWritten: (name: string) => boolean,
): string | undefined {
  const ran = [...namesOf(baseline, "passed"), ...failedTests(baseline)];
  const absent = without(ran, namesOf(now, "passed", "failed"), leafOf);
  const skips = new Set(without(namesOf(now, "skipped"), namesOf(baseline, "skipped"), leafOf).map(leafOf));
  const skipped = absent.filter((name) => skips.has(leafOf(name)));
  if (skipped.length > 0) return `Tests that ran at the baseline are now skipped: ${listOf(skipped)}.`;
  const fewer = testsRun(now) < testsRun(baseline);
  const named = !now || now.passed === 0 || namesAll(now);
  const gone = !named ? [] : fewer ? absent : absent.slice(0, 50).filter(isWritten);
  if (gone.length > 0) return `Tests that ran at the baseline no longer run: ${listOf(gone)}.`;
  if (!fewer) return undefined;
  return `${counted(testsRun(baseline), "test")} ran at the baseline, and now only ${testsRun(now)}.`;
}

/** What does better with the edited judge files than with the pinned ones, if anything does. */
export function passesOnlyWithEdits(pinned: CheckResult, edited: CheckResult): string | undefined {
  const failing = namesOf(pinned.report, "failed");
  const cured = without(failing, namesOf(edited.report, "failed"), leafOf);
  if (edited.green && !pinned.green)
    return `is green with the edited judge files and red with the pinned ones${cured.length > 0 ? `, where these fail: ${listOf(cured)}` : ""}`;
  // In a red run a test may be absent only because its file does not load yet.
  const seen = new Set(namesOf(edited.report, "passed", "skipped").map(leafOf));
  const terse = !!edited.report?.passed && !namesAll(edited.report);
  const better = cured.filter(
    (name) => seen.has(leafOf(name)) || (terse && testsRun(edited.report) >= testsRun(pinned.report)),
  );
  return better.length > 0
    ? `fails these tests with the pinned judge files, and not with the edited ones: ${listOf(better)}`
    : undefined;
}
