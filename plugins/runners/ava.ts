import type { LineRule, Runner, Summary, Tally } from "proofloop/sdk";
import { word } from "./support/commands.ts";
import { configOf, NODE } from "./support/projects.ts";

/** AVA. Once a test fails, it no longer counts those that passed. */
function results(tally: Tally): LineRule[] {
  let row = -9;
  let summary: Summary | undefined;
  const onFigure = (figure: string, word: string): void => {
    if (tally.row > row + 2) return;
    row = tally.row;
    summary ??= tally.close({ passed: tally.seen.passed });
    const count = Number(figure);
    if (word === "passed" || word === "failed") summary[word] = count;
    else summary[/skipped|todo|known/.test(word) ? "skipped" : "broken"] += count;
  };
  return [
    [/^ {2}─$/, () => ([row, summary] = [tally.row, undefined])],
    [
      /^ {2}(\d+) (?:tests? )?(passed|failed|skipped|todo|known failure|hooks? failed|uncaught exception|unhandled rejection)s?$/,
      onFigure,
    ],
    [/^ {2}✔ (?!\[expected fail\])(.*)/, (name) => tally.name(name.replace(/ \([\d.]+m?s\)$/, ""), "passed")],
    [/^ {2}✘ \[fail\]: (.*)/, (name) => tally.name(name, "failed")],
    [/^ {2}- \[(?:skip|todo)\] (.*)/, (name) => tally.name(name, "skipped")],
  ];
}

export const ava: Runner = {
  name: "ava",
  programs: ["ava"],
  needs: NODE,
  unsafe: word("-[wu]"),
  results,
  messages: { start: /^\s*(?:✘ |─$)/, end: /^ *\d+ tests? (?:passed|failed)/ },
  settings: [configOf("ava")],
  manifests: [{ files: ["package.json"], keys: ["ava"] }],
};
