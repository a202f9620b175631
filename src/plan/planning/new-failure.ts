// Whether a planner's tests fail for a reason of their own. Pure.

import type { OldFailures } from "../../contract/schema.ts";
import { type CheckResult, leafOf, namesOf, without } from "../../guard/compare.ts";
import type { ProofResult } from "../../ledger/events.ts";

export type Trial = CheckResult & Pick<ProofResult, "fingerprint" | "problem" | "exit" | "excerpt">;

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

/** The failures from before the plan, which may stay. Undefined where the whole check must become green. */
export function oldFailuresOf(before: Trial, after: Trial): OldFailures | undefined {
  const { report, broken = 0 } = before;
  if (before.green || !report || !ranTests(before) || failuresIn(before) === 0) return undefined;
  const skipped = Math.max(report.skipped, after.report?.skipped ?? 0);
  return { names: namesOf(report, "failed"), failed: report.failed, skipped, broken };
}

/** The newly failing tests that `text` names. The others have computed names, or are a runner's word for a hook that failed. */
export const newlyFailing = (before: Trial, after: Trial, text: string): string[] =>
  [...new Set(without(namesOf(after.report, "failed"), namesOf(before.report, "failed")).map(leafOf))].filter((name) =>
    text.includes(name),
  );
