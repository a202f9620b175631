import type { LineRule, Runner, Tally } from "proofloop/sdk";
import { before, outOf } from "./support/counts.ts";

function results(tally: Tally): LineRule[] {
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
}

export const minitest: Runner = {
  name: "minitest",
  programs: ["minitest"],
  results,
  messages: { start: /^\s*(?:Failure|Error):$/, end: /^Finished in |^ *\d+ runs, / },
};
