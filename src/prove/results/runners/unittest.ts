import { after, outOf, type Runner } from "../tally.ts";

const nameOf = (method: string, place: string): string => (place.endsWith(`.${method}`) ? place : `${place}.${method}`);

/** Python's unittest, and Django's runner on top of it. */
export const unittest: Runner = {
  name: "unittest",
  read(tally) {
    const fresh = () => ({ total: 0, row: -9, unloaded: 0, fixtures: 0, repeats: 0, failed: "" });
    let run = fresh();
    let ruleRow = -9;
    const onVerbose = (method: string, place: string, word: string): void => {
      tally.name(nameOf(method, place), word === "ok" ? "passed" : "skipped");
    };
    const onFailure = (method: string, place: string): void => {
      const name = nameOf(method, place);
      if (place.startsWith("unittest.loader.")) run.unloaded++;
      else if (/^(?:setUp|tearDown)(?:Class|Module)$/.test(method)) run.fixtures++;
      // Each failing subtest has a heading of its own, and is counted as a failure.
      else if (name === run.failed) run.repeats++;
      else tally.name(name, "failed");
      run.failed = name;
    };
    const onRan = (total: string): void => {
      if (tally.row === ruleRow + 1) Object.assign(run, { total: Number(total), row: tally.row });
    };
    const onVerdict = (details: string): void => {
      if (tally.row !== run.row + 2) return;
      const failures = after(details, "failures|errors|unexpected successes");
      const broken = Math.min(failures, run.unloaded + run.fixtures);
      const failed = Math.max(Math.sign(failures - broken), failures - broken - run.repeats);
      tally.close(outOf(run.total - run.unloaded, failed, after(details, "skipped|expected failures"), broken));
      run = fresh();
    };
    return [
      [/^-{70}$/, () => (ruleRow = tally.row)],
      [/^Ran (\d+) tests? in [\d.]+s$/, onRan],
      [/^(?:OK|FAILED|NO TESTS RAN)(?: (\(.*\)))?$/, onVerdict],
      [/^(\w+) \(([\w.]+)\) \.\.\. (ok|skipped|expected failure)/, onVerbose],
      [/^(?:FAIL|ERROR|UNEXPECTED SUCCESS): ([\w.]+) \(([\w.]+)\)/, onFailure],
    ];
  },
};
