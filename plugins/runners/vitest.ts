import type { LineRule, Runner, Summary, Tally } from "proofloop/sdk";
import { verb, word } from "./support/commands.ts";
import { before } from "./support/counts.ts";
import { configOf, NODE } from "./support/projects.ts";

/** Vitest. Only the verbose reporter, which puts the file before each name, lists every test. */
function results(tally: Tally): LineRule[] {
  let files = { row: -9, failed: 0 };
  let summary: Summary | undefined;
  /** The failures as they are listed at the end, which is all that the dot reporter names. */
  let listed: Set<string> | undefined;
  const onTests = (text: string): void => {
    if (tally.row !== files.row + 1) return;

    listed = undefined;
    const [passed, failed] = [before(text, "passed"), before(text, "failed")];
    const skipped = before(text, "skipped|todo|expected fail");
    summary = tally.close({ passed, failed, skipped, broken: failed > 0 ? 0 : files.failed });
  };
  const onTest = (mark: string, text: string): void => {
    const name = text.replace(/(?: \d+ms)?(?: \((?:retry|repeat) x\d+\))?$/, "");
    if (mark === "×" || name.includes(" > "))
      tally.name(name, mark === "×" ? "failed" : mark === "✓" ? "passed" : "skipped");
  };
  const onListed = (name: string): void => {
    if (!listed || listed.has(name) || listed.size >= 10_000) return;
    listed.add(name);
    tally.name(name, "failed");
  };
  const onErrors = (count: string): void => {
    if (summary && tally.row <= files.row + 3) summary.broken += Number(count);
  };
  return [
    [/^ RUN {2}v\d/, () => tally.open()],
    [/^⎯+ Failed Tests \d+ ⎯+$/, () => (listed = tally.seen.failed === 0 ? new Set() : undefined)],
    [/^ FAIL {2}(.* > .*)/, onListed],
    [/^ Test Files {2}(.*)/, (text) => (files = { row: tally.row, failed: before(text, "failed") })],
    [/^ +Tests {2}(.*)/, onTests],
    [/^ +Errors {2}(\d+) errors?$/, onErrors],
    [/^No test files found, exiting with code \d/, () => tally.close({})],
    [/^ +([✓×↓□]) (.*)/, onTest],
  ];
}

export const vitest: Runner = {
  name: "vitest",
  programs: ["vitest"],
  needs: NODE,
  checks: [
    { kind: "typecheck", command: /^vitest typecheck|--typecheck\.only/ },
    { kind: "test", command: /^vitest(?! bench)/ },
  ],
  narrows: / (?:-t|--testNamePattern)[ =]/,
  unsafe: `${word("-[wu]")}|${verb("watch|dev")}`,
  watchesInTerminal: /^vitest(?!.* (?:--)?run\b)/,
  results,
  messages: { start: /^ FAIL {2}.* > / },
  settings: [configOf("vitest")],
  source: {
    asksIfTested: /env\.VITEST/,
    inlineTests: { files: /\.[cm]?[jt]sx?$/, start: /^if \(import\.meta\.vitest\)/ },
  },
};
