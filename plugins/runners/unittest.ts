import type { LineRule, Runner, Tally } from "proofloop/sdk";
import { after, outOf } from "./support/counts.ts";
import { namer } from "./support/names.ts";
import { PYTHON } from "./support/projects.ts";

const nameOf = (method: string, place: string): string => (place.endsWith(`.${method}`) ? place : `${place}.${method}`);

/** Python's unittest, and Django's runner on top of it. */
function results(tally: Tally): LineRule[] {
  const fresh = () => ({
    name: namer(tally),
    total: 0,
    row: -9,
    unloaded: 0,
    fixtures: 0,
    repeats: 0,
    failed: "",
    running: "",
  });
  let run = fresh();
  /** A docstring or a print may stand between a test's name and its outcome. */
  const onOutcome = (text: string): void => {
    const outcome = text.endsWith("ok")
      ? "passed"
      : /(?:skipped ['"].*|expected failure)$/.test(text)
        ? "skipped"
        : undefined;
    if (outcome && run.running) run.name(run.running, outcome);
    if (outcome) run.running = "";
  };
  const onVerbose = (method: string, place: string, rest: string): void => {
    run.running = /^(?:setUp|tearDown)(?:Class|Module)$/.test(method) ? "" : nameOf(method, place);
    onOutcome(rest);
  };
  const onFailure = (method: string, place: string): void => {
    const name = nameOf(method, place);
    if (place.startsWith("unittest.loader.")) run.unloaded++;
    else if (/^(?:setUp|tearDown)(?:Class|Module)$/.test(method)) run.fixtures++;
    // Each failing subtest has a heading of its own, and is counted as a failure.
    else if (name === run.failed) run.repeats++;
    else run.name(name, "failed");
    [run.failed, run.running] = [name, ""];
  };
  const onRan = (total: string): void => {
    if (tally.previous?.endsWith("-".repeat(70))) Object.assign(run, { total: Number(total), row: tally.row });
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
    [/^Ran (\d+) tests? in [\d.]+s$/, onRan],
    [/^(?:OK|FAILED|NO TESTS RAN)(?: (\(.*\)))?$/, onVerdict],
    [/^(\w+) \((\w+\.[\w.]+)\)(?: \.\.\.(.*))?$/, onVerbose],
    [/^(?:FAIL|ERROR|UNEXPECTED SUCCESS): ([\w.]+) \(([\w.]+)\)/, onFailure],
    [/^((?:.* \.\.\. )?(?:\S*ok|skipped ['"].*|expected failure))$/, onOutcome],
  ];
}

export const unittest: Runner = {
  name: "unittest",
  programs: ["unittest"],
  needs: PYTHON,
  results,
  messages: { start: /^(?:FAIL|ERROR): /, end: /^(?:Ran \d|=+ .* =+$)/ },
  settings: ["unittest.py", "unittest/__{init,main}__.py"],
  source: {
    skips: /(?:\bunittest\.|@)(?:[sS]kip|expectedFailure)/,
    wildcard: /\bmock\.ANY\b|\bmock import .*\bANY\b/,
    disarms: /^(?:\w+\.)*TestCase\.(?:assert|fail)\w*\s*=[^=]/,
  },
};
