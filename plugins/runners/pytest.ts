import type { LineRule, Runner, Tally, TestOutcome } from "proofloop/sdk";

import { before } from "./support/counts.ts";
import { namer } from "./support/names.ts";
import { PYTHON } from "./support/projects.ts";

const OUTCOMES: Record<string, TestOutcome> = {
  PASSED: "passed",
  XPASS: "passed",
  SKIPPED: "skipped",
  XFAIL: "skipped",
};
const FIGURES = /^(?:no tests ran|\d+ [a-z ]+(?:, \d+ [a-z ]+)*)$/;
const NAME = String.raw`[^\s:]+::[^\s[]+(?:\[.*?\])?`;
const GOOD = /PASSED|SKIPPED|XFAIL|XPASS/;
const HEADINGS_KEPT = 1000;

/** With -q pytest has no header, and its summary counts only after signs of progress. With -s, prints mingle with those. */
function results(tally: Tally): LineRule[] {
  const fresh = () => ({
    name: namer(tally),
    progress: false,
    dotsRow: -9,
    /** A print has followed a dot on its line. */
    mingled: false,
    /** The test whose outcome is still to come. */
    running: "",
    section: "",
    /** The tests under FAILURES, which are named nowhere else with an option such as `-rs`. */
    headings: new Set<string>(),
    failureNamed: false,
    notTests: 0,
    subtests: 0,
  });
  let run = fresh();
  const onSummary = (rule: string, text: string): void => {
    if (!FIGURES.test(text) || (!rule && tally.isOpen)) return;
    // With -s, prints may hide every mark of progress, but some line stands before the summary.
    const mayFollowProgress = tally.previous !== undefined;
    const backed =
      run.progress ||
      tally.row === run.dotsRow + 1 ||
      (tally.previous === "" ? run.mingled : /\.s*$/.test(tally.previous ?? ""));
    const passed = before(text, "passed|xpassed");
    const failures = before(text, "failed|errors?");
    if (!rule && !backed && !mayFollowProgress && passed + failures > 0) return;
    if (passed + failures === 0 && !/no tests ran|skipped|xfailed|deselected|warning/.test(text)) return;
    const broken = Math.min(failures, run.notTests + run.subtests);
    const counts = { passed, failed: failures - broken, skipped: before(text, "skipped|xfailed"), broken };
    if (!run.failureNamed) for (const name of run.headings) run.name(name, "failed");
    tally.close(counts, !tally.isOpen && !backed);
    run = fresh();
  };
  const onOutcome = (word: string, name: string): void => {
    run.failureNamed ||= word === "FAILED";
    run.running = "";
    run.name(name, OUTCOMES[word] ?? "failed");
  };
  const onVerbose = (name: string, rest: string): void => {
    if (run.section) return;
    const word = /^(?:FAILED|ERROR)(?= +[[\d]|$)/.exec(rest)?.[0] ?? GOOD.exec(rest)?.[0];
    run.progress ||= word !== undefined;
    if (word) onOutcome(word, name);
    else run.running = name;
  };
  const onSection = (title: string): void => {
    Object.assign(run, { section: title, progress: true, running: "" });
  };
  const onHeading = (title: string): void => {
    if (run.section === "FAILURES" && run.headings.size < HEADINGS_KEPT)
      run.headings.add(title.replace(/(?<!\[.*)\./g, "::"));
  };
  const onError = (): void => {
    run.progress = true;
    run.notTests++;
  };
  return [
    [/^=+ test session starts =+$/, () => tally.open()],
    [/^(=+ )?((?:no tests ran|\d+ [a-z])[a-z\d, ]*) in \d+\.\d+(?:s| seconds)(?: \([\d:]+\))?(?: =+)?$/, onSummary],
    [new RegExp(`^(PASSED|FAILED|ERROR|XFAIL|XPASS) (${NAME})(?: - .*)?$`), onOutcome],
    [new RegExp(`^(${NAME})(?: <- \\S+)?(?: (.*))?$`), onVerbose],
    [/^_+ ERROR (?:collecting|at teardown of) /, onError],
    [/^_+ (\w[\w.]*(?:\[.*\])?) _+$/, onHeading],
    [/^SUBFAILED[[(]/, () => run.subtests++],
    [/^=+ (FAILURES|ERRORS|PASSES|short test summary info|warnings summary) =+$/, onSection],
    [/^[.FEsxXRu,-]+ +(?:\[[ \d/]+%?\]|\d[\dhm .]*[um]?s)$/, () => (run.progress = true)],
    // With -s there is no percentage, and other runners print dots too.
    [/^[.FEsxXRu,]+$/, () => (run.dotsRow = tally.row)],
    [/^={3,} .* ={3,}$/, () => (run.progress ||= tally.row <= run.dotsRow + 2 || run.mingled)],
    [/^.{0,200}?(PASSED|SKIPPED|XFAIL|XPASS)/, (word) => run.running && onOutcome(word, run.running)],
    [/^[sxX]*\.+[^\s./]/, () => (run.mingled = true)],
  ];
}

export const pytest: Runner = {
  name: "pytest",
  programs: ["pytest"],
  aliases: ["py.test"],
  needs: PYTHON,
  checksNothing: ["--collect-only", "--co"],
  unsafe: / --(?:looponfail|pdb)(?: |$)/,

  results,
  notATest: /^collection failure$/,
  messages: {
    start: /^(?:E {3}|(?:FAILED|ERROR) \S+::)/,
    end: /^=+ .* =+$|^ *\d+ failed\b.* in \d/,
    printed: { start: /^-{3,} Captured /, end: /^[_=]+ \S/ },
  },
  // A module of its name in the project would be started in its place.
  settings: ["conftest.py", "pytest.ini", ".pytest.ini", "{,.}pytest.toml", "pytest.py", "pytest/__{init,main}__.py"],
  manifests: [{ files: ["pyproject.toml"], keys: ["tool.pytest"] }],
  source: {
    skips: /(?:\b(?:mark|pytest)\.|@)(?:skip|xfail)/,
    annotates: /^@pytest\.mark\.parametrize/,
    hooks: /\b(?:_pytest|pytest_\w)/,
    asksIfTested: /PYTEST_CURRENT_TEST|["']pytest["'] in sys\.modules/,
    disarms: /^(?:\w+\.)*pytest\.(?:raises|fail|approx)\s*=[^=]/,
  },
  leaves: [".pytest_cache"],
  measures: [
    {
      kind: "coverage",
      reads: String.raw`^TOTAL .* ([\d.]+)%`,
      offer: {
        files: ["pyproject.toml", "setup.*", "*requirements*.txt"],
        pattern: /pytest[-_]cov/,
        command: "{check} --cov --cov-report=term",
      },
    },
  ],
};
