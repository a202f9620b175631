import type { Runner } from "proofloop/sdk";
import type { Output } from "../../host/fixtures.ts";
import type { OutsideRunner } from "../../host/runner-stand-in.ts";
import { outsideReaders } from "./outside-reader.ts";
import { ResultsReader } from "./reader.ts";
import { addUp } from "./report.ts";

/** What a runner makes of its recorded output, as `plugin test` compares it. */
export async function readRecording(runner: Runner | OutsideRunner, text: string): Promise<Output> {
  const [outside] = "plugin" in runner ? outsideReaders([runner]) : [];
  const reader = new ResultsReader(outside ? [outside] : []);
  for (const line of text.split("\n")) reader.line(line);
  const results = addUp(
    outside ? await outside.summaries() : reader.summaries().filter((summary) => summary.runner === runner.name),
  );
  if (!results) return { counts: [], tests: [] };
  const { passed, failed, skipped, cases } = results.report;
  return { counts: [{ passed, failed, skipped, broken: results.broken }], tests: cases };
}
