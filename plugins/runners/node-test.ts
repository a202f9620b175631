import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { LineRule, Runner, Tally, TestCase, TestOutcome } from "proofloop/sdk";
import { word } from "./support/commands.ts";
import { testPoints } from "./tap.ts";

const FIELDS = ["tests", "suites", "pass", "fail", "cancelled", "skipped", "todo", "duration_ms"];
const TEST_PATH = /(?:^|[\\/._-])(?:tests?|specs?)[\\/._-]/;
const SAMPLE_PATH = /(?:^|[\\/])(?:fixtures?|cases|examples|samples)[\\/]/;
const MEMORY = 10_000;

/** node:test reports a file that held no test, exited early or did not load as one test, named by its path. */
function namesAFile(name: string): boolean {
  if (!/\.[cm]?[jt]sx?$/.test(name)) return false;
  if (isAbsolute(name) && existsSync(name)) return true;
  return !name.includes(" ") && TEST_PATH.test(name) && !SAMPLE_PATH.test(name);
}

/** node:test, with its TAP or its spec reporter. */
function results(tally: Tally): LineRule[] {
  let files = { passed: 0, failed: 0, skipped: 0 };
  let parents: TestCase[] = [];
  let figures: number[] = [];
  let last: TestCase | undefined;
  let depth = 0;
  /** A suite whose hook fails is in none of the figures. */
  let suiteFailed = false;
  let planned = false;
  /** The spec reporter repeats its failures after the summary. */
  const failures = new Set<string>();

  const onResult = (indent: number, name: string, outcome: TestOutcome): void => {
    const isFile = indent === 0 && depth === 0 && namesAFile(name);
    last = isFile ? undefined : tally.name(name, outcome);
    if (isFile) files[outcome]++;
    depth = indent;
  };
  /** A plan that no summary of ours follows ended the TAP of another producer. */
  const dropOtherTap = (): void => {
    if (!planned) return;
    tally.forget();
    [planned, depth] = [false, 0];
  };
  const onVersion = (): void => {
    dropOtherTap();
    tally.open();
  };
  const onSpec = (indent: string, mark: string, name: string, time: string, note: string): void => {
    if (mark !== "✔" && failures.has(name + time)) return;
    if ("✖⚠".includes(mark) && failures.size < MEMORY) failures.add(name + time);
    dropOtherTap();
    tally.join();
    const isParent = indent.length < depth;
    onResult(indent.length, name, note || mark === "﹣" ? "skipped" : mark === "✖" ? "failed" : "passed");
    suiteFailed ||= isParent && last?.outcome === "failed";
    if (isParent && last && parents.length < MEMORY) parents.push(last);
  };
  const onSuite = (): void => {
    if (!last) return;
    last.void = true;
    suiteFailed ||= last.outcome === "failed";
  };
  const onFigure = (field: string, figure: string): void => {
    if (field === "tests") figures = [];
    if (FIELDS[figures.length] !== field || figures.push(Number(figure)) < FIELDS.length) return;
    const [, suites = 0, pass = 0, fail = 0, cancelled = 0, skipped = 0, todo = 0] = figures;
    const passed = Math.max(0, pass - files.passed);
    const failed = Math.max(0, fail + cancelled - files.failed);
    const doubtful = tally.seen.passed < passed || tally.seen.failed < failed;
    const broken = files.failed + Number(suiteFailed && failed === 0);
    const surplus = tally.seen.failed > failed;
    tally.close({ passed, failed, skipped: skipped + todo, broken }, doubtful);
    planned = false;
    if (doubtful) return;
    // The spec reporter shows a suite and a test with subtests alike.
    for (const parent of parents) parent.void = suites >= parents.length || (surplus && parent.outcome === "failed");
    [files, parents, depth, suiteFailed] = [{ passed: 0, failed: 0, skipped: 0 }, [], 0, false];
  };
  return [
    [/^TAP version 13$/, onVersion],
    [/^1\.\.\d+$/, () => (planned = true)],
    [/^[#ℹ] (tests|suites|pass|fail|cancelled|skipped|todo|duration_ms) ([\d.]+)$/, onFigure],
    [/^( *)([✔✖﹣⚠▶]) (.*) \((\d+\.\d+)ms\)( # .*)?$/, onSpec],
    // A cancelled test has no time.
    [/^( +)✖ (.*)/, (indent, name) => tally.isOpen && onSpec(indent, "✖", name, `#${tally.row}`, "")],
    [/^ +type: 'suite'$/, onSuite],
    ...testPoints(() => tally.row, onResult),
  ];
}

export const nodeTest: Runner = {
  name: "node:test",
  programs: ["node", "tsx"],
  checks: [{ kind: "test", command: word("--test") }],
  results,
  notATest: String.raw`^(?=.*${TEST_PATH.source})(?!.*${SAMPLE_PATH.source})(?:\S+|(?:/|\w:).*)\.[cm]?[jt]sx?$`,
  messages: { start: /^\s*✖ /, end: /^\s*(?:[▶﹣ℹ] |# (?:Subtest|tests))/ },
  settings: ["node.config.json"],
  source: { asksIfTested: /NODE_TEST_CONTEXT/ },
  // Istanbul's table, which nyc, c8, Jest and Vitest print, has the same row with a capital.
  measures: [{ kind: "coverage", reads: String.raw`[Aa]ll files *\| *([\d.]+)` }],
};
