import { before, outOf, type Runner } from "../tally.ts";

export const rspec: Runner = {
  name: "rspec",
  read(tally) {
    let finishedRow = -9;
    let names: ((name: string) => void) | undefined;
    const onSummary = (text: string): void => {
      if (tally.row !== finishedRow + 1) return;
      const summary = tally.close(
        outOf(before(text, "examples?"), before(text, "failures?"), before(text, "pending"), before(text, "errors?")),
      );
      names = (name) =>
        summary.cases.length < Math.min(summary.failed, 1000) && summary.cases.push({ name, outcome: "failed" });
    };
    return [
      [/^Finished in .* \(files took /, () => (finishedRow = tally.row)],
      [/^(\d+ examples?, \d+ failures?.*)/, onSummary],
      [/^rspec \S+ # (.*)/, (name) => names?.(name)],
    ];
  },
};

export const minitest: Runner = {
  name: "minitest",
  read(tally) {
    const onSummary = (text: string): void => {
      tally.close(outOf(before(text, "runs"), before(text, "failures|errors"), before(text, "skips")), !tally.isOpen);
    };
    let headingRow = -9;
    return [
      [/^Run options: .*--seed \d/, () => tally.open()],
      [/^(?: +\d+\) )?(?:Failure|Error):$/, () => (headingRow = tally.row)],
      [/^([A-Z][\w:]*#test_[^[:]*)/, (name) => tally.row === headingRow + 1 && tally.name(name, "failed")],
      [/^(\d+ runs, \d+ assertions, \d+ failures, \d+ errors, \d+ skips)$/, onSummary],
    ];
  },
};
