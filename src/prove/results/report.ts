import type { Counts, Summary, TestCase } from "proofloop/sdk";
import type { TestReport } from "../../ledger/test-report.ts";
import { counted } from "../../system/text.ts";

/** A report, and the failures that are no test's. */
export interface Results {
  report: TestReport;
  broken: number;
}

/** Why a run that exited 0 is red all the same. */
export interface Disbelief {
  problem: "reported-failures" | "no-tests" | "no-summary";
  words: string;
}

/**
 * Runners name some passing tests only when they are slow or near a failure, and such a list would not be stable.
 * Nor are more failures named than were counted.
 */
function stableCases({ cases, passed, failed }: Summary): TestCase[] {
  const whole = cases.filter(({ outcome }) => outcome === "passed").length >= passed;
  let failures = 0;
  return cases.filter(({ outcome }) => (outcome === "failed" ? failures++ < failed : whole));
}

export function addUp(summaries: Summary[]): Results | undefined {
  if (summaries.length === 0) return undefined;
  const sum = (count: keyof Counts): number => summaries.reduce((total, summary) => total + summary[count], 0);
  const report = {
    runners: [...new Set(summaries.map(({ runner }) => runner))].sort(),
    passed: sum("passed"),
    failed: sum("failed"),
    skipped: sum("skipped"),
    cases: summaries.flatMap(stableCases),
  };
  return { report, broken: sum("broken") };
}

const NO_SUMMARY =
  "The check exited 0, but its test runner printed no summary, as it did before. Something ends the run early or hides its output. Let the tests run to their end.";

export function disbeliefOf(results: Results | undefined, expectSummary = false): Disbelief | undefined {
  if (!results) return expectSummary ? { problem: "no-summary", words: NO_SUMMARY } : undefined;
  const { runners, passed, failed, skipped } = results.report;
  const said = `The check exited 0, but ${runners.join(" and ")} reported`;
  if (failed + results.broken > 0) {
    const what =
      failed > 0 ? counted(failed, "failed test") : `${counted(results.broken, "failure")} outside its tests`;
    const words = `${said} ${what}. Fix what fails. Something between the runner and the check also drops the exit status.`;
    return { problem: "reported-failures", words };
  }
  if (passed > 0) return undefined;
  const words =
    skipped > 0
      ? `${said} that every test was skipped (${skipped}). A check proves nothing until a test runs and passes.`
      : `${said} that no test ran. A check proves nothing until a test runs and passes. Look for a filter or path that matches nothing, or for code that exits before the tests.`;
  return { problem: "no-tests", words };
}
