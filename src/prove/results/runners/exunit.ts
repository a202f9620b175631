import { before, outOf, type Runner } from "../tally.ts";

/** Elixir's `mix test`. */
export const exunit: Runner = {
  name: "exunit",
  read(tally) {
    let finishedRow = -9;
    const onSummary = (text: string): void => {
      if (tally.row !== finishedRow + 1) return;
      const total = before(text, "tests?|doctests?|property|properties");
      // Newer versions put the excluded tests in brackets, and leave them out of the total.
      const [counted = ""] = text.split("(");
      tally.close(outOf(total, before(text, "failures?|invalid"), before(counted, "skipped|excluded")));
    };
    return [
      [/^Finished in [\d.]+ seconds/, () => (finishedRow = tally.row)],
      [/^((?:\d+ (?:tests?|doctests?|property|properties), )+\d+ failures?.*)/, onSummary],
      [/^ +\d+\) (?:test|doctest|property) (.*) \([\w.]+\)$/, (name) => tally.name(name, "failed")],
    ];
  },
};
