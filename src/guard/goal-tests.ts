// A test that was red at the baseline defines the goal. Pure.

import type { Violation } from "../ledger/events.ts";
import type { CheckResult } from "./compare.ts";
import { leafOf, namesOf } from "./compare.ts";

/** The rules that an attempt breaks merely by changing judge files. A referee may allow those. */
const ON_JUDGE_FILES = new Set<Violation["rule"]>([
  "tests-removed",
  "tests-skipped",
  "test-deleted",
  "check-redefined",
  "script-gutted",
  "passes-only-with-edits",
  "check-weakened",
  "planned-test-changed",
]);

export const isAppealable = (violations: Violation[]): boolean =>
  violations.every(({ rule }) => ON_JUDGE_FILES.has(rule));

/** A terse runner names no test that passes. There, one that does not fail while others pass is taken to have passed. */
function passes({ report }: CheckResult, name: string): boolean {
  const passed = namesOf(report, "passed");
  const fails = namesOf(report, "failed", "skipped").includes(name);
  return !fails && (passed.length > 0 ? passed.some((other) => leafOf(other) === leafOf(name)) : !!report?.passed);
}

export interface GoalRuns {
  /** The tests that define the goal. None if the check was red and its tests cannot be read. */
  names: string[];
  /** The check on the attempt's source, with the pinned judge files and with its own. */
  pinned: CheckResult;
  own: CheckResult;
  /** Whether the attempt's text has removed a test, or marked it to be skipped. */
  isDropped(name: string): boolean;
}

/** The tests that the attempt's judge files have got out of the way. Undefined if the goal stands as it was pinned. */
export function evadedGoal({ names, pinned, own, isDropped }: GoalRuns): string[] | undefined {
  if (names.length === 0) return own.green && !pinned.green ? [] : undefined;
  const stillFails = new Set(namesOf(own.report, "failed"));
  const evaded = names.filter(
    (name) => !stillFails.has(name) && (isDropped(name) || !passes(own, name) || !passes(pinned, name)),
  );
  return evaded.length > 0 ? evaded : undefined;
}
