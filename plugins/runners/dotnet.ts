import type { LineRule, Runner, Summary, Tally } from "proofloop/sdk";
import { formatting, rewriting, verb, verbs } from "./support/commands.ts";
import { after } from "./support/counts.ts";

/** `dotnet test`: VSTest at minimal and normal verbosity, the terminal logger, and Microsoft.Testing.Platform. */
function results(tally: Tally): LineRule[] {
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
}

export const dotnet: Runner = {
  name: "dotnet",
  programs: ["dotnet"],
  needs: ["{,*/,*/*/}*.{sln,slnx,csproj,fsproj}"],
  checks: [
    ...verbs({ test: "test" }),
    ...formatting(verb("format")),
    { kind: "build", command: verb("build"), needs: [] },
  ],
  checksNothing: ["--list-tests"],
  unsafe: `${verb("watch")}|${rewriting(verb("format"))}`,
  results,
  messages: { start: /^\s*Failed \S.* \[|^failed \S/, end: /^\s*(?:Passed |Stack Trace:)|^Failed! / },
  settings: ["*.runsettings"],
};
