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
    const fresh = () => ({ progress: false, dotsRow: -9, verbose: false, notTests: 0, subtests: 0 });
    let run = fresh();
    const onSummary = (rule: string, text: string): void => {
      if (!FIGURES.test(text) || (!rule && tally.isOpen)) return;
      const backed = run.progress || tally.row === run.dotsRow + 1;
      const passed = before(text, "passed|xpassed");
      const failures = before(text, "failed|errors?");
      if (!rule && !backed && passed + failures > 0) return;
      if (passed + failures === 0 && !/no tests ran|skipped|xfailed|deselected|warning/.test(text)) return;
      const broken = Math.min(failures, run.notTests + run.subtests);
      const counts = { passed, failed: failures - broken, skipped: before(text, "skipped|xfailed"), broken };
      tally.close(counts, !tally.isOpen && !backed);
      run = fresh();
    };
    const onVerbose = (name: string, word: string): void => {
      run.verbose = run.progress = true;
      tally.name(name, OUTCOMES[word] ?? "failed");
    };
    const onShort = (word: string, text: string): void => {
      if (!run.verbose) tally.name(text.split(" - ")[0] ?? text, OUTCOMES[word] ?? "failed");
    };
    const onProgress = (): void => {
      run.progress = true;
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
        /^[.FEsxXRu,-]+ +\[[ \d/]+%?\]$|^=+ (?:FAILURES|ERRORS|short test summary info|warnings summary) =+$/,
        onProgress,
      ],
      // With -s there is no percentage, and other runners print dots too.
      [/^[.FEsxXRu,]+$/, () => (run.dotsRow = tally.row)],
      [/^={3,} .* ={3,}$/, () => tally.row <= run.dotsRow + 2 && onProgress()],
    ];
  },
};
