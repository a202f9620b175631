import type { LineRule, Runner, Summary, Tally, TestOutcome } from "proofloop/sdk";
import { verb } from "./support/commands.ts";
import { before } from "./support/counts.ts";

const MEMORY = 100_000;

/** A test may have a line for each attempt, and another after the summary. */
function results(tally: Tally): LineRule[] {
  let tests = new Map<string, TestOutcome>();
  let summary: Summary | undefined;
  let showsOutput = false;
  const onStart = (): void => {
    [tests, summary, showsOutput] = [new Map(), undefined, false];
    tally.open();
  };
  const onTest = (word: string, binary: string, test: string): void => {
    const name = `${binary}::${test}`;
    const outcome = word === "SKIP" ? "skipped" : /^(?:PASS|LEAK|FLAKY.*)$/.test(word) ? "passed" : "failed";
    if (tests.size >= MEMORY) return;
    if (summary && !tests.has(name)) summary.cases.push({ name, outcome });
    tests.set(name, outcome);
  };
  const onSummary = (text: string): void => {
    for (const [name, outcome] of tests) tally.name(name, outcome);
    const [passed, failed] = [before(text, "passed"), before(text, "failed|timed out|exec failed")];
    summary = tally.close({ passed, failed, skipped: before(text, "skipped") });
    // With --no-capture, each test also prints a summary of its own, on the other stream.
    if (showsOutput) summary.replaces = "cargo";
  };
  return [
    [/^ +Starting \d+ tests? across /, onStart],
    [/^ +START (?:\[ +\] )?/, () => (showsOutput ||= tally.isOpen)],
    [
      /^ *(?:TRY \d+ )?(PASS|LEAK|SKIP|FLAKY \S+|FAIL|XFAIL|LEAK-FAIL|TIMEOUT|TMT|ABORT|SIG[A-Z]+) \[[ \d.s]+\] (?:\([ \d/─]+\) )?(\S+) (\S.*)/,
      onTest,
    ],
    [/^ +Summary \[ *[\d.]+s\] [\d/]+ tests? run: (.*)/, onSummary],
  ];
}

export const nextest: Runner = {
  name: "nextest",
  programs: ["cargo", "cargo-nextest"],
  needs: ["Cargo.toml"],
  checks: [{ kind: "test", command: verb("nextest r(?:un)?") }],
  results,
  messages: { start: /^ +thread '.* panicked/, end: /^ +(?:note: |stack backtrace:|(?:PASS|FAIL|Summary) \[)/ },
  settings: ["nextest.toml"],
};
