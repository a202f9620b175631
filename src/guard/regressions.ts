// Whether a check that was red already has become worse, test by test. Pure.

import type { TestReport } from "../ledger/test-report.ts";
import { counted, listOf } from "../system/text.ts";
import { namesOf, testsRun, without } from "./compare.ts";

/**
 * What `now` has lost since `before`, in words. `isAdded` tells a test that the work wrote from one that was there and
 * did not run, as in a file that did not load or behind the failure at which a runner stops.
 */
export function regressionIn(
  before: TestReport,
  now: TestReport | undefined,
  isAdded: (name: string) => boolean,
): string | undefined {
  const failing = without(namesOf(now, "failed"), namesOf(before, "failed"));
  const passed = new Set(namesOf(before, "passed"));
  // A terse runner names only failures. If no more tests ran than before, a new one among them used to pass.
  const ranBefore = (name: string): boolean => (passed.size > 0 ? passed.has(name) : testsRun(now) <= testsRun(before));
  const gained = failing.filter((name, index) => ranBefore(name) || (index < 50 && isAdded(name)));
  if (gained.length > 0) return `These tests fail, and did not before: ${listOf([...new Set(gained)])}.`;
  const left = now?.passed ?? 0;
  return left < before.passed ? `${counted(before.passed, "test")} passed before, and now only ${left}.` : undefined;
}
