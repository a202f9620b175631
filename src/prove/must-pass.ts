// `mustPass`: the named tests run and pass, and no other test newly fails. Pure.
import type { Criterion } from "../contract/schema.ts";
import type { TestOutcome, TestReport } from "../ledger/test-report.ts";
import { counted, listOf } from "../system/text.ts";
import type { Results } from "./results/report.ts";

export interface MustPass {
  /** Each is a part of a test's name. */
  names: string[];
  /** What the check's runners reported at the baseline. Undefined for the baseline's own run. */
  baseline?: Partial<Results>;
}

/** For a criterion with `mustPass`. One that a planner wrote knows which failures are older than its tests. */
export function mustPassOf({ mustPass: names, planned }: Criterion, baseline?: Partial<Results>): MustPass | undefined {
  if (!names || !planned) return names && { names, baseline };
  const { names: failing = [], failed = 0, skipped = Number.POSITIVE_INFINITY, broken = 0 } = planned.oldFailures ?? {};
  const cases = failing.map((name) => ({ name, outcome: "failed" as const }));
  return { names, baseline: { report: { runners: [], passed: 0, failed, skipped, cases }, broken } };
}

const named = ({ cases }: TestReport, outcome: TestOutcome): string[] =>
  cases.flatMap((one) => (one.outcome === outcome ? one.name : []));

/** Why a run that exited with `code` does not count, or else the older failures that it still has. */
export function judgeMustPass(
  { names, baseline }: MustPass,
  code: number,
  results: Results | undefined,
): { fault: string } | { oldFailures: string[] } {
  if (!results) return { fault: "The check's tests cannot be read, so `mustPass` cannot be told from its output." };
  const [{ report, broken }, before] = [results, baseline ?? results];
  const [failed, passed] = [named(report, "failed"), named(report, "passed")];
  const known = new Set(before.report && named(before.report, "failed"));
  const isWanted = (test: string): boolean => names.some((name) => test.includes(name));
  const wrong = [...failed, ...named(report, "skipped")].filter(isWanted);
  if (wrong.length > 0) return { fault: `These tests must pass: ${listOf(wrong)}.` };
  // A terse runner names no test that passes. There the counts must show that none was left out.
  const ranAll = report.passed > 0 && report.skipped <= (before.report?.skipped ?? 0);
  const ran = (name: string): boolean =>
    passed.length > 0
      ? passed.some((test) => test.includes(name))
      : ranAll && (broken === 0 || [...known].some((test) => test.includes(name)));
  const absent = names.filter((name) => !ran(name));
  if (absent.length > 0) return { fault: `These tests must pass, and did not run: ${listOf(absent)}.` };
  const fresh = failed.filter((test) => !known.has(test));
  if (fresh.length > 0) return { fault: `These tests fail, and did not at the baseline: ${listOf(fresh)}.` };
  const isWorse = report.failed > (before.report?.failed ?? 0) || broken > (before.broken ?? 0);
  if (isWorse || (code !== 0 && report.failed + broken === 0))
    return { fault: "The named tests pass, but something fails that did not at the baseline." };
  return {
    oldFailures: [...new Set(failed), ...(broken > 0 ? [`${counted(broken, "failure")} outside any test`] : [])],
  };
}
