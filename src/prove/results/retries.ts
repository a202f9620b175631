// A script that runs failed tests a second time, as in `test || test --last-failed`, has still run each test once. Pure.
import type { Summary } from "proofloop/sdk";

const testsIn = ({ passed, failed }: Summary): number => passed + failed;

/** What two runs come to, if the second has the shape of a retry: all the tests again, or just those that failed. */
function retried(first: Summary, second: Summary): Summary | undefined {
  if (first.runner !== second.runner || first.failed === 0 || first.broken > 0) return undefined;
  if (testsIn(second) === testsIn(first)) return second;
  if (testsIn(second) !== first.failed) return undefined;
  const cases = [...first.cases.filter(({ outcome }) => outcome !== "failed"), ...second.cases];
  return { ...second, passed: first.passed + second.passed, skipped: first.skipped, cases };
}

export function withRetriesFolded(summaries: Summary[]): Summary[] {
  const folded: Summary[] = [];
  for (const summary of summaries) {
    const last = folded.at(-1);
    const both = last && retried(last, summary);
    if (both) folded.pop();
    folded.push(both ?? summary);
  }
  return folded;
}
