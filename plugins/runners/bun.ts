import type { LineRule, Runner, Tally, TestOutcome } from "proofloop/sdk";
import { verbs } from "./support/commands.ts";
import { NODE } from "./support/projects.ts";

const outcomeOf = (mark: string): TestOutcome =>
  /pass|✓/.test(mark) ? "passed" : /fail|✗/.test(mark) ? "failed" : "skipped";

/** `bun test`. Its figures stand directly above its last line. */
function results(tally: Tally): LineRule[] {
  let figures: Record<string, number> = {};
  let row = -9;
  const onFigure = (figure: string, word: string): void => {
    if (word === "pass") figures = {};
    figures[word] = Number(figure);
    row = tally.row;
  };
  const onEnd = (): void => {
    const { pass, fail, skip = 0, todo = 0, error = 0 } = figures;
    if (pass === undefined || fail === undefined || tally.row > row + 3) return;
    // A file that did not load is counted as a failure and as an error.
    const failed = Math.max(Math.min(tally.seen.failed, fail), fail - error);
    tally.close({ passed: pass, failed, skipped: skip + todo, broken: error });
  };
  const onTest = (mark: string, text: string): void => {
    tally.name(text.replace(/(?: \(attempt \d+\))?(?: \[[\d.]+m?s\])?$/, ""), outcomeOf(mark));
  };
  /** A long run lists its skipped and failed tests once more. */
  let repeats = 0;
  return [
    [/^ (\d+) (pass|fail|skip|todo|error)s?$/, onFigure],
    [/^Ran \d+ tests? across \d+ files?\./, onEnd],
    [/^(\d+) tests? (?:skipped|failed|todo):$/, (count) => (repeats = Number(count))],
    [/^(\((?:pass|fail|skip|todo)\)|[✓✗»✎]) (.*)/, (mark, text) => (repeats > 0 ? repeats-- : onTest(mark, text))],
    [/^The following filters did not match any test files|^No tests found!$/, () => tally.close({})],
    [/^(?:error: )?(?:regex ".*" matched 0 tests|0 test files matching )/, () => tally.close({})],
  ];
}

export const bun: Runner = {
  name: "bun",
  programs: ["bun"],
  needs: NODE,
  checks: verbs({ test: "test" }),
  results,
  messages: { end: /^(?:\((?:pass|fail|skip)\)|✗ |Ran \d)|^ *\d+ pass$/ },
  settings: ["bunfig.toml"],
};
