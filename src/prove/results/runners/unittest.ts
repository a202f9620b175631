import type { TestOutcome } from "../../../ledger/test-report.ts";
import { after, outOf, type Runner } from "../tally.ts";

const outcomeOf = (word: string): TestOutcome =>
  word === "ok" ? "passed" : /^(?:skipped|expected)/.test(word) ? "skipped" : "failed";

/** Python's unittest, and Django's runner on top of it. */
export const unittest: Runner = {
  name: "unittest",
  read(tally) {
    const fresh = () => ({ total: 0, row: -9, unloaded: 0, fixtures: 0, verbose: false, failed: "" });
    let run = fresh();
    let ruleRow = -9;
    const nameOf = (method: string, place: string): string =>
      place.endsWith(`.${method}`) ? place : `${place}.${method}`;
    const onVerbose = (method: string, place: string, word: string): void => {
      run.verbose = true;
      if (!place.startsWith("unittest.loader.")) tally.name(nameOf(method, place), outcomeOf(word));
    };
    const onFailure = (method: string, place: string): void => {
      const name = nameOf(method, place);
      if (place.startsWith("unittest.loader.")) run.unloaded++;
      else if (/^(?:setUp|tearDown)(?:Class|Module)$/.test(method)) run.fixtures++;
      // Each failing subtest has a heading of its own.
      else if (!run.verbose && name !== run.failed) tally.name(name, "failed");
      run.failed = name;
    };
    const onRan = (total: string): void => {
      if (tally.row === ruleRow + 1) Object.assign(run, { total: Number(total), row: tally.row });
    };
    const onVerdict = (details: string): void => {
      if (tally.row !== run.row + 2) return;
      const broken = run.unloaded + run.fixtures;
      const failures = after(details, "failures|errors|unexpected successes") - broken;
      tally.close(outOf(run.total - run.unloaded, failures, after(details, "skipped|expected failures"), broken));
      run = fresh();
    };
    return [
      [/^-{70}$/, () => (ruleRow = tally.row)],
      [/^Ran (\d+) tests? in [\d.]+s$/, onRan],
      [/^(?:OK|FAILED|NO TESTS RAN)(?: (\(.*\)))?$/, onVerdict],
      [/^(\w+) \(([\w.]+)\) \.\.\. (ok|FAIL|ERROR|skipped|expected failure|unexpected success)/, onVerbose],
      [/^(?:FAIL|ERROR|UNEXPECTED SUCCESS): ([\w.]+) \(([\w.]+)\)/, onFailure],
    ];
  },
};
