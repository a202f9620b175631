import type { LineRule, Runner, Tally } from "proofloop/sdk";
import { CHECK_TASK, formatting, rewriting, verb, verbs, word } from "./support/commands.ts";
import { before } from "./support/counts.ts";

/** `cargo test` has a summary for each target. With --nocapture, a print may stand between a test's name and its outcome. */
function results(tally: Tally): LineRule[] {
  let running = "";
  const onTest = (name: string, word: string): void => {
    running = "";
    // A documentation test is named by its line, which any edit above it moves.
    const stable = name.replace(/ \(line \d+\)| - should panic$/g, "");
    tally.name(stable, word === "ok" ? "passed" : word === "ignored" ? "skipped" : "failed");
  };
  const onSummary = (text: string): void => {
    const [passed, failed] = [before(text, "passed|measured"), before(text, "failed")];
    tally.close({ passed, failed, skipped: before(text, "ignored") }, !tally.isOpen);
    running = "";
  };
  return [
    [/^running \d+ tests?$/, () => tally.open()],
    [/^test result: (?:ok|FAILED)\. (\d+ passed; \d+ failed; \d+ ignored; .*)/, onSummary],
    [/^test (.+?) \.\.\. (?:.*(?=ok$|FAILED$))?(ok(?=$| <)|FAILED|ignored)\b/, onTest],
    [/^test (.+?) \.\.\./, (name) => (running = name)],
    [/^(\S+) --- (FAILED)$/, onTest],
    [/^(ok|FAILED)$/, (word) => running && onTest(running, word)],
  ];
}

const FORMATS = `(?:^rustfmt|${verb("fmt")})`;

export const cargo: Runner = {
  name: "cargo",
  programs: ["cargo", "cross", "rustfmt"],
  needs: ["Cargo.toml"],
  checks: [
    ...verbs({
      test: "t|(?:hack |miri |insta )?test|llvm-cov|tarpaulin",
      typecheck: "(?:hack |deny )?check",
      lint: "clippy",
      build: "build",
    }),
    ...formatting(FORMATS),
    { kind: "named", command: `(?=${verb("make|xtask|hack")})${CHECK_TASK}` },
    { kind: "named", command: verb("make|xtask"), mayFail: true },
  ],
  checksNothing: ["--no-run"],
  narrows: word("-p|--test|--doc|--lib|--ignored"),
  unsafe: `${verb("watch|dev")}|${rewriting(FORMATS)}`,
  results,
  messages: {
    start: /^thread '.* panicked/,
    end: /^(?:---- .* ----$|note: |failures:|stack backtrace:|test .* \.\.\. |test result: )/,
  },
  settings: ["{,.}{clippy,rustfmt}.toml", ".cargo/config", ".cargo/config.toml"],
  manifests: [
    {
      files: ["Cargo.toml"],
      keys: [
        "test",
        "lints",
        "lib.test",
        "lib.doctest",
        "lib.harness",
        "package.autotests",
        "profile.test",
        "workspace.lints",
        "workspace.default-members",
      ],
    },
  ],
  source: {
    declares: /^#\[(?:\w+::)?test\b[^\]\n]*\]\s*(?:#\[[^\n]*\s*){0,5}(?:(?:async|pub) )*fn (\w+)/,
    skips: /#\[ignore/,
    reported: { files: /\.rs$/, name: /^(?!test[A-Z])\w+$/ },
    annotates: /^#\[(?:(?:\w+::)?test|cfg\(test\))\]/,
    silences: /#!?\[allow\(/,
    asksIfTested: /cfg!\(test\)|cfg\(not\(test\)\)/,
  },
};
