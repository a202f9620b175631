// Replays the recorded output of test runners through the readers.
import fs from "node:fs";
import path from "node:path";
import { parse } from "yaml";
import { ResultsReader } from "../../src/prove/results/reader.ts";
import { addUp } from "../../src/prove/results/report.ts";
import { ROOT } from "./project.ts";

const FIXTURES = path.join(ROOT, "test/fixtures/results");

/** For each variant of a runner, its scenes: fail, again, other, pass, and for most, none. */
export const RECORDED = Object.fromEntries(
  fs
    .readdirSync(FIXTURES)
    .filter((name) => name.endsWith(".yaml"))
    .map((name) => [name.slice(0, -5), parse(fs.readFileSync(path.join(FIXTURES, name), "utf8"))]),
);

export function read({ stdout = "", stderr = "" }) {
  const reader = new ResultsReader();
  for (const [stream, text] of Object.entries({ stdout, stderr })) {
    for (const line of text.split("\n")) reader.line(line, stream);
  }
  return addUp(reader.summaries());
}

/** Passed, failed and skipped. */
export const countsOf = (report) => report && [report.passed, report.failed, report.skipped];
