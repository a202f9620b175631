import type { LineRule, Runner, Tally } from "proofloop/sdk";
import { word } from "./support/commands.ts";
import { before } from "./support/counts.ts";
import { configOf, NODE } from "./support/projects.ts";

const NOT_A_TEST =
  /^(?:Console|Test suite failed to run|Validation |Deprecation |Cannot log after|process\.exit called)/;

/** Jest. It names passing tests only with --verbose, or when there is one file. */
function results(tally: Tally): LineRule[] {
  let suites = { row: -9, failed: 0 };
  let verbose = false;
  /** A long run repeats its failures at the end. */
  let repeating = false;
  const onTests = (text: string): void => {
    if (tally.row !== suites.row + 1) return;
    const [passed, failed] = [before(text, "passed"), before(text, "failed")];
    tally.close({ passed, failed, skipped: before(text, "skipped|todo"), broken: failed > 0 ? 0 : suites.failed });
    verbose = repeating = false;
  };
  const onVerbose = (mark: string, text: string): void => {
    verbose = true;
    const name = text.replace(/ \([\d.]+ ?m?s\)$/, "");
    if ("○✎".includes(mark)) tally.name(name.replace(/^(?:skipped|todo) /, ""), "skipped");
    else tally.name(name, "✓√".includes(mark) ? "passed" : "failed");
  };
  const onHeading = (title: string): void => {
    if (!verbose && !repeating && !NOT_A_TEST.test(title)) tally.name(title.split(" › ").at(-1) ?? title, "failed");
  };
  return [
    [/^.{0,200}?Test Suites: (.*\d total)$/, (text) => (suites = { row: tally.row, failed: before(text, "failed") })],
    [/^Tests: +(.*\d total)$/, onTests],
    [/^No tests found(?:, exiting with code \d| related to files changed)/, () => tally.close({})],
    [/^ {2,}([✓√✕×○✎]) (.*)/, onVerbose],
    [/^ {2}● (.*)/, onHeading],
    [/^Summary of all failing tests$/, () => (repeating = true)],
  ];
}

export const jest: Runner = {
  name: "jest",
  programs: ["jest"],
  needs: NODE,
  checksNothing: ["--listTests", "--showConfig", "--clearCache", "--watchAll"],
  narrows: / (?:-t|--testNamePattern)[ =]/,
  unsafe: word("-u"),
  results,
  messages: { start: /^\s*● (?!Console$)/, end: /^\s*● Console$|^(?:FAIL\s|Test Suites: )/ },
  settings: [configOf("jest"), "setupTests.*", "__mocks__/**"],
  manifests: [{ files: ["package.json"], keys: ["jest"] }],
  source: { asksIfTested: /JEST_WORKER_ID/, wildcard: /\bexpect\.any(?:thing)?\(/ },
};
