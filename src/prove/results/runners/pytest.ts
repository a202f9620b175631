import type { TestOutcome } from "../../../ledger/test-report.ts";
import { before, type Runner } from "../tally.ts";

const OUTCOMES: Record<string, TestOutcome> = {
  PASSED: "passed",
  XPASS: "passed",
  SKIPPED: "skipped",
  XFAIL: "skipped",
};
const FIGURES = /^(?:no tests ran|\d+ [a-z ]+(?:, \d+ [a-z ]+)*)$/;

/** pytest. With -q it has no header, and its summary counts only after a line of progress. */
export const pytest: Runner = {
  name: "pytest",
  read(tally) {
    const fresh = () => ({ progress: false, verbose: false, notTests: 0, subtests: 0 });
    let run = fresh();
    const onSummary = (rule: string, text: string): void => {
      if (!FIGURES.test(text) || (!rule && tally.isOpen)) return;
      const passed = before(text, "passed|xpassed");
      const failures = before(text, "failed|errors?");
      if (!rule && !run.progress && passed + failures > 0) return;
      if (passed + failures === 0 && !/no tests ran|skipped|xfailed|deselected|warning/.test(text)) return;
      const broken = Math.min(failures, run.notTests + run.subtests);
      const counts = { passed, failed: failures - broken, skipped: before(text, "skipped|xfailed"), broken };
      tally.close(counts, !tally.isOpen && !run.progress);
      run = fresh();
    };
    const onVerbose = (name: string, word: string): void => {
      run.verbose = run.progress = true;
      tally.name(name, OUTCOMES[word] ?? "failed");
    };
    const onShort = (word: string, text: string): void => {
      if (!run.verbose) tally.name(text.split(" - ")[0] ?? text, OUTCOMES[word] ?? "failed");
    };
    const onError = (): void => {
      run.progress = true;
      run.notTests++;
    };
    return [
      [/^=+ test session starts =+$/, () => tally.open()],
      [/^(=+ )?((?:no tests ran|\d+ [a-z])[a-z\d, ]*) in \d+\.\d+(?:s| seconds)(?: \([\d:]+\))?(?: =+)?$/, onSummary],
      [/^([^\s:]+::.*) (PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)(?: |$)/, onVerbose],
      [/^(PASSED|FAILED|ERROR|XFAIL|XPASS) ([^\s:]+::.*)/, onShort],
      [/^_+ ERROR (?:collecting|at teardown of) /, onError],
      [/^SUBFAILED[[(]/, () => run.subtests++],
      [
        /^[.FEsxXRu,]+(?: +\[[ \d/]+%?\])?$|^=+ (?:FAILURES|ERRORS|short test summary info) =+$/,
        () => (run.progress = true),
      ],
    ];
  },
};
