import type { LineRule, Runner, Tally } from "proofloop/sdk";
import { after, outOf } from "./support/counts.ts";

function results(tally: Tally): LineRule[] {
  let verdictRow = -9;
  /** Warnings, risky tests and skipped tests are listed in the same way as failures. */
  let listsFailures = false;
  const onFigures = (text: string): void => {
    if (tally.row !== verdictRow + 1) return;
    tally.close(outOf(after(text, "Tests"), after(text, "Failures|Errors"), after(text, "Skipped|Incomplete")));
  };
  return [
    [/^PHPUnit \d\S* .*by Sebastian Bergmann/, () => tally.open()],
    [/^OK \((\d+) tests?, \d+ assertions?\)$/, (count) => tally.close({ passed: Number(count) }, !tally.isOpen)],
    [/^(?:OK, but .*|FAILURES|ERRORS|WARNINGS)!$/, () => (verdictRow = tally.row)],
    [/^(Tests: \d+, Assertions: .*)/, onFigures],
    [/^No tests executed!$/, () => tally.close({})],
    [/^There (?:was|were) \d+ (.*):$/, (kind) => (listsFailures = /^(?:failure|error)/.test(kind))],
    [
      /^\d+\) ([\w\\]+::\w+(?: with data set (?:#\d+|"[^"]*"))?)/,
      (name) => listsFailures && tally.name(name, "failed"),
    ],
  ];
}

export const phpunit: Runner = {
  name: "phpunit",
  programs: ["phpunit"],
  aliases: ["simple-phpunit", "paratest"],
  needs: ["{composer.json,phpunit.*}"],
  checksNothing: ["--list-tests"],
  results,
  messages: { end: /^(?:Time: |Tests: \d)/ },
  settings: ["phpunit.xml*"],
};
