import type { LineRule, Runner, Summary, Tally } from "proofloop/sdk";
import { word } from "./support/commands.ts";
import { NODE } from "./support/projects.ts";

const HOOK = /"(?:before|after) (?:all|each)" hook|^Uncaught error outside test suite/;
const NAMES_KEPT = 10_000;

/** Mocha. The lines of its summary follow each other directly. */
function results(tally: Tally): LineRule[] {
  let summary: Summary | undefined;
  let summaryRow = 0;
  let sawNothing = false;
  let dots = 0;
  let hooks = 0;
  /** The failures are listed once more after the summary, under the same numbers. */
  let repeats = { next: 1, last: 0 };

  /** The numbers of the failures that were named as they happened. A terse reporter names them only afterwards. */
  let [named, namedBefore] = [new Set<string>(), new Set<string>()];
  /** The title of such a failure is still to come: it is the first line that ends with a colon. */
  let titleRow = -99;

  const onPassing = (count: string): void => {
    [named, namedBefore] = [new Set(), named];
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
  const onTitle = (text: string): void => {
    if (!summary || tally.row > titleRow + 10) return;
    titleRow = -99;
    if (HOOK.test(text)) [summary.failed, summary.broken] = [Math.max(0, summary.failed - 1), summary.broken + 1];
    else if (summary.cases.length < NAMES_KEPT) summary.cases.push({ name: text, outcome: "failed" });
  };
  const onFailure = (number: string, name: string): void => {
    if (Number(number) === repeats.next && repeats.next <= repeats.last) {
      repeats.next++;
      titleRow = namedBefore.has(number) ? -99 : tally.row;
      if (name.endsWith(":")) onTitle(name.slice(0, -1));
      return;
    }
    if (named.size < NAMES_KEPT) named.add(number);
    if (HOOK.test(name)) hooks++;
    else tally.name(name, "failed");
  };
  return [
    [/^ {2}(\d+) passing \(\d+(?:ms|[smhd])\)$/, onPassing],
    [/^ {2}(\d+) (pending|failing)$/, onMore],
    // A print without a newline may stand before the mark.
    [
      /^(?: {2,}|\S.{0,200}? {4})[✔✓√] (.*)/,
      (name) => tally.name(name.replace(/(?: \(\d+ms\)|: \d+ms)$/, ""), "passed"),
    ],
    [/^ {2,}(\d+)\) (.*)/, onFailure],
    [/^ {2,}- (\S.*)/, (name) => repeats.next > repeats.last && tally.name(name, "skipped")],
    [/^ {2}([․.,!]+)$/, (marks) => (dots += marks.length)],
    [/^ {7,}(\S.*):$/, onTitle],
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
