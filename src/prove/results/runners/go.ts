import type { TestOutcome } from "../../../ledger/test-report.ts";
import type { Runner } from "../tally.ts";

const OUTCOMES: Record<string, TestOutcome> = { pass: "passed", fail: "failed", skip: "skipped" };

/**
 * `go test`. Without -v or -json it names no passing test, so a package then counts as one test whether it passes or
 * fails. That keeps the total the same across a fix.
 */
export const go: Runner = {
  name: "go",
  read(tally) {
    let verbose = false;
    const onPackage = (word: string, name: string, note: string): void => {
      const failed = word.toLowerCase() === "fail";
      const ran = word !== "?" && !/\[(?:no tests? |build failed|setup failed)/.test(note);
      if (ran && !verbose) tally.name(name, failed ? "failed" : "passed");
      tally.close({ ...tally.seen, broken: Number(failed && tally.seen.failed === 0) });
      verbose = false;
    };
    const onRun = (): void => {
      verbose = true;
      tally.join();
    };
    const onEvent = (action: string, test: string): void => {
      if (test) tally.name(test, OUTCOMES[action] ?? "failed");
      else tally.close({ ...tally.seen, broken: Number(action === "fail" && tally.seen.failed === 0) });
    };
    return [
      [/^=== RUN {3}\S/, onRun],
      [/^ *--- (PASS|FAIL|SKIP): (\S+) \(/, (word, name) => verbose && onEvent(word.toLowerCase(), name)],
      [/^(ok|FAIL|\?) *\t(\S+)[\t ]((?:[\d.]+s|\(cached\)|\[).*)/, onPackage],
      [/^\{"Time":"[^"]*","Action":"(pass|fail|skip)","Package":"[^"]*"(?:,"Test":"((?:[^"\\]|\\.)*)")?/, onEvent],
    ];
  },
};
