import { before, type Runner } from "../tally.ts";

/** `cargo test`, with a summary for each target, and cargo-nextest. */
export const cargo: Runner = {
  name: "cargo",
  read(tally) {
    const onTest = (name: string, word: string): void => {
      // A documentation test is named by its line, which any edit above it moves.
      const stable = name.replace(/ \(line \d+\)| - should panic$/g, "");
      tally.name(stable, word === "ok" ? "passed" : word === "ignored" ? "skipped" : "failed");
    };
    const onSummary = (text: string, doubtful: boolean): void => {
      const [passed, failed] = [before(text, "passed|measured"), before(text, "failed|timed out")];
      tally.close({ passed, failed, skipped: before(text, "ignored|skipped") }, doubtful);
    };
    return [
      [/^running \d+ tests?$/, () => tally.open()],
      [/^ +Starting \d+ tests? across /, () => tally.open()],
      [/^test (.+) \.\.\. (ok|FAILED|ignored)\b/, onTest],
      [/^(\S+) --- (FAILED)$/, onTest],
      [
        /^test result: (?:ok|FAILED)\. (\d+ passed; \d+ failed; \d+ ignored; .*)/,
        (text) => onSummary(text, !tally.isOpen),
      ],
      [/^ +Summary \[ *[\d.]+s\] [\d/]+ tests? run: (.*)/, (text) => onSummary(text, false)],
    ];
  },
};
