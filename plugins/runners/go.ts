import type { LineRule, Runner, Tally, TestOutcome } from "proofloop/sdk";
import { verbs } from "./support/commands.ts";

const OUTCOMES: Record<string, TestOutcome> = { pass: "passed", fail: "failed", skip: "skipped" };

/**
 * `go test`. Without -v or -json it names no passing test, so a package then counts as one test whether it passes or
 * fails. That keeps the total the same across a fix.
 */
function results(tally: Tally): LineRule[] {
  let verbose = false;
  /** A test may print what looks like another's outcome, so only those that were started count. */
  const started = new Set<string>();
  const onPackage = (word: string, name: string, note: string): void => {
    const failed = word.toLowerCase() === "fail";
    const ran = word !== "?" && !/\[(?:no tests? |build failed|setup failed)/.test(note);
    if (ran && !verbose) tally.name(name, failed ? "failed" : "passed");
    tally.close({ ...tally.seen, broken: Number(failed && tally.seen.failed === 0) });
    verbose = false;
    started.clear();
  };
  const onRun = (name: string): void => {
    verbose = true;
    started.add(name);
    tally.join();
  };
  const onEvent = (action: string, test: string): void => {
    if (test) tally.name(test, OUTCOMES[action] ?? "failed");
    else tally.close({ ...tally.seen, broken: Number(action === "fail" && tally.seen.failed === 0) });
  };
  return [
    // A print without a newline stands before these on their line.
    [/^(?!\{"Time").*=== RUN {3}(\S+)/, onRun],
    [
      /^.*--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/,
      (word, name) => started.delete(name) && onEvent(word.toLowerCase(), name),
    ],
    [/^(ok|FAIL|\?) *\t(\S+)[\t ]((?:[\d.]+s|\(cached\)|\[).*)/, onPackage],
    [/^\{"Time":"[^"]*","Action":"(pass|fail|skip)","Package":"[^"]*"(?:,"Test":"((?:[^"\\]|\\.)*)")?/, onEvent],
  ];
}

export const go: Runner = {
  name: "go",
  programs: ["go", "richgo", "gotestsum", "ginkgo"],
  needs: ["{go.mod,go.work,*.go}"],
  checks: [
    { kind: "test", command: /^(?:gotestsum|ginkgo)\b/ },
    ...verbs({ test: "test", lint: "vet", build: "build" }),
  ],
  unsafe: /^go fmt\b/,
  measures: [
    {
      kind: "benchmark",
      reads: String.raw`([\d.]+) ns/op`,
      offer: {
        files: ["**/*_test.go"],
        pattern: /^func (Benchmark\w*)\(/m,
        command: "go test -run '^$' -bench '^{name}$' {folder}",
      },
    },
  ],
  results,
  messages: {
    start: /^\s*--- FAIL|^panic: |(?:^\s+|\S {4})\S+\.go:\d+: /,
    end: /^\s*(?:--- (?:PASS|SKIP)|=== [A-Z])|^FAIL(?:\s|$)/,
    wrapped: /^\{"Time"(?:.*"Output":"(.*)\\n")?/,
  },
  source: { reported: { files: /_test\.go$/, name: /^Test(?!Main$)/ }, hooks: /\bTestMain\b/ },
  // GODEBUG is part of the key of every test result and of no compiled package, and Go ignores a setting that it does not
  // know. `-count=1` in GOFLAGS would hide the value from `go env -w`, and break a makefile's `go build $(GOFLAGS)`.
  cache: {
    env: { GODEBUG: "proofloop={random}" },
    separator: ",",
    reported: /\bok {2}(?:\t|\\t)(?<name>[^\s\\]+)(?:\t|\\t)(?:\d|(?<cached>\(cached\)))/,
  },
};
