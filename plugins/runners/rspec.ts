import type { LineRule, Runner, Tally } from "proofloop/sdk";
import { before, outOf } from "./support/counts.ts";
import { TITLE } from "./support/names.ts";

function results(tally: Tally): LineRule[] {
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
}

export const rspec: Runner = {
  name: "rspec",
  programs: ["rspec"],
  needs: ["{Gemfile,*.gemspec,.rspec}"],
  hidesFailure: ["--failure-exit-code=0"],
  results,
  messages: { end: /^Finished in / },
  settings: [".rspec"],
  source: { declares: `^specify[ (]${TITLE}` },
};
