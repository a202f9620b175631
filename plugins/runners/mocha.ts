import type { LineRule, Runner, Summary, Tally } from "proofloop/sdk";
import { word } from "./support/commands.ts";
import { NODE } from "./support/projects.ts";

const HOOK = /"(?:before|after) (?:all|each)" hook|^Uncaught error outside test suite/;

/** Mocha. The lines of its summary follow each other directly. */
function results(tally: Tally): LineRule[] {
  let summary: Summary | undefined;
  let summaryRow = 0;
  let sawNothing = false;
  let dots = 0;
  let hooks = 0;
  /** The failures are listed once more after the summary, under the same numbers. */
  let repeats = { next: 1, last: 0 };

  const onPassing = (count: string): void => {
    const passed = Number(count);
    sawNothing = tally.seen.passed + tally.seen.failed + dots + hooks === 0;
    summary = tally.close({ passed, broken: hooks }, tally.seen.passed + dots < passed);
    summaryRow = tally.row;
    if (!summary.doubtful) [dots, hooks] = [0, 0];
  };
  const onMore = (count: string, word: string): void => {
    if (!summary || tally.row !== summaryRow + 1) return;
    summaryRow++;
    summary.doubtful ||= sawNothing && word === "failing";
    if (word === "pending") summary.skipped = Number(count);
    else [summary.failed, repeats] = [Math.max(0, Number(count) - summary.broken), { next: 1, last: Number(count) }];
  };
  const onFailure = (number: string, name: string): void => {
    if (Number(number) === repeats.next && repeats.next <= repeats.last) repeats.next++;
    else if (HOOK.test(name)) hooks++;
    else tally.name(name, "failed");
  };
  return [
    [/^ {2}(\d+) passing \(\d+(?:ms|[smhd])\)$/, onPassing],
    [/^ {2}(\d+) (pending|failing)$/, onMore],
    [/^ {2,}[✔✓√] (.*)/, (name) => tally.name(name.replace(/(?: \(\d+ms\)|: \d+ms)$/, ""), "passed")],
    [/^ {2,}(\d+)\) (.*)/, onFailure],
    [/^ {2,}- (\S.*)/, (name) => repeats.next > repeats.last && tally.name(name, "skipped")],
    [/^ {2}([․.,!]+)$/, (marks) => (dots += marks.length)],
  ];
}

export const mocha: Runner = {
  name: "mocha",
  programs: ["mocha"],
  aliases: ["_mocha"],
  needs: NODE,
  hidesFailure: ["--pass-on-failing-test-suite"],
  unsafe: word("-w"),
  results,
  notATest: HOOK,
  messages: { end: /^ *\d+ passing/ },
  settings: [".mocharc*", "mocha.opts"],
  manifests: [{ files: ["package.json"], keys: ["mocha"] }],
};
