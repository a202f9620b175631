import type { LineRule, Runner, Tally } from "proofloop/sdk";
import { formatting, rewriting, verb, verbs, word } from "./support/commands.ts";
import { before, outOf } from "./support/counts.ts";

/** Elixir's `mix test`. */
function results(tally: Tally): LineRule[] {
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
}

export const exunit: Runner = {
  name: "exunit",
  programs: ["mix"],
  needs: ["mix.exs"],
  checks: [
    { kind: "test", command: word(String.raw`test|coveralls\S*`) },
    ...verbs({ typecheck: "dialyzer", lint: "credo" }),
    ...formatting(verb("format")),
  ],
  unsafe: `${verb(String.raw`test\.watch|phx\.server`)}|${rewriting(verb("format"))}`,
  results,
  messages: { end: /^Finished in / },
};
