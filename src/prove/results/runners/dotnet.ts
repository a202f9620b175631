import { after, type Runner, type Summary } from "../tally.ts";

/** `dotnet test`: VSTest at minimal and normal verbosity, the terminal logger, and Microsoft.Testing.Platform. */
export const dotnet: Runner = {
  name: "dotnet",
  read(tally) {
    let block: { row: number; summary: Summary } | undefined;
    const onLine = (text: string): void => {
      const figures = text.toLowerCase();
      const [passed, failed] = [after(figures, "passed|succeeded"), after(figures, "failed")];
      tally.close({ passed, failed, skipped: after(figures, "skipped") });
    };
    /** A heading without figures under it is no summary. */
    let headingRow = -9;
    const onFigure = (word: string, figure: string): void => {
      if (block?.row !== tally.row - 1)
        block = tally.row <= headingRow + 3 ? { row: 0, summary: tally.close({}) } : undefined;
      if (!block) return;
      [block.row, headingRow] = [tally.row, -9];
      const count = /^fail/i.test(word) ? "failed" : /^skip/i.test(word) ? "skipped" : "passed";
      if (word !== "total") block.summary[count] = Number(figure);
    };
    const onTest = (word: string, name: string): void => {
      tally.name(name, word === "Passed" ? "passed" : /^fail/i.test(word) ? "failed" : "skipped");
    };
    return [
      [/^(?:Passed|Failed|Skipped)! +- (Failed: +\d+, Passed: .*)/, onLine],
      [/^Test summary: (total: \d+, failed: .*)/, onLine],
      [/^Total tests: \d+$|^Test run summary: /, () => (headingRow = tally.row)],
      [/^ +(Passed|Failed|Skipped|total|failed|succeeded|skipped): (\d+)$/, onFigure],
      [/^No test (?:is available in|matches the given testcase filter) /, () => tally.close({})],
      [/^ {2}(Passed|Failed|Skipped) (.*) \[[<\d][^\]]*\]$/, onTest],
      [/^(failed) (.*) \(\d[\d ms]*\)$/, onTest],
    ];
  },
};
