import { after, outOf, type Runner } from "../tally.ts";

export const phpunit: Runner = {
  name: "phpunit",
  read(tally) {
    let verdictRow = -9;
    /** Warnings, risky tests and skipped tests are listed in the same way as failures. */
    let listsFailures = false;
    const onFigures = (text: string): void => {
      if (tally.row !== verdictRow + 1) return;
      tally.close(outOf(after(text, "Tests"), after(text, "Failures|Errors"), after(text, "Skipped|Incomplete")));
    };
    return [
      [/^PHPUnit \d\S* .*by Sebastian Bergmann/, () => tally.open()],
      [/^OK \((\d+) tests?, \d+ assertions?\)$/, (count) => tally.close({ passed: Number(count) }, !tally.isOpen)],
      [/^(?:OK, but .*|FAILURES|ERRORS|WARNINGS)!$/, () => (verdictRow = tally.row)],
      [/^(Tests: \d+, Assertions: .*)/, onFigures],
      [/^No tests executed!$/, () => tally.close({})],
      [/^There (?:was|were) \d+ (.*):$/, (kind) => (listsFailures = /^(?:failure|error)/.test(kind))],
      [
        /^\d+\) ([\w\\]+::\w+(?: with data set (?:#\d+|"[^"]*"))?)/,
        (name) => listsFailures && tally.name(name, "failed"),
      ],
    ];
  },
};
