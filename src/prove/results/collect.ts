import { join } from "node:path";
import type { Runner, Summary } from "proofloop/sdk";
import type { OutsideRunner } from "../../host/runner-stand-in.ts";
import { BUILT_IN_READERS, programsOf } from "../../host/runners.ts";
import { withSlashes } from "../../system/files.ts";
import { matches, regexesOf, regexOf } from "../../system/patterns.ts";
import { withoutEscapes } from "../../system/text.ts";
import type { JunitReport } from "./junit.ts";
import { type OutsideReader, outsideReaders } from "./outside-reader.ts";
import { ResultsReader } from "./reader.ts";
import { addUp, type Results } from "./report.ts";
import { findReportFiles, type ReportFile, xmlFilesIn } from "./report-files.ts";
import { withRetriesFolded } from "./retries.ts";

/** A package manager echoes its script, and a runner may name its report. */
const NAMES_FILES = /^[>$] |generated xml file/;
const LIMIT = 5000;

const sizeOf = ({ passed, failed, skipped, broken }: Summary): number => passed + failed + skipped + broken;

/** A runner that both prints a summary and writes a file is counted once. */
function merged(printed: Summary[], written: Summary[]): Summary[] {
  const built = written.filter(({ runner }) => runner !== "junit");
  const tools = new Set(built.map(({ runner }) => runner));
  const known = [...printed.filter(({ runner }) => !tools.has(runner)), ...built];
  return known.some(sizeOf) ? known : [...known, ...written.filter(({ runner }) => runner === "junit")];
}

/** Gathers the test results of one run of a check, from its output and from the JUnit XML that it writes. */
export class ResultsCollector {
  private readonly reader: ResultsReader;
  private readonly outside: OutsideReader[];
  private readonly runners: Runner[];
  /** Those that write reports unasked, and those of them that were seen to run. */
  private readonly writers: Runner[];
  private readonly seen: Set<Runner>;
  private readonly started = Date.now();
  private readonly named: string[];
  /** Parts of the paths of reports whose tests a tool did not run again, having checked their inputs. */
  private readonly reused: string[] = [];
  private readonly command: string;
  private readonly cwd: string;

  /** `outside` are the plugins' runners that the check starts. */
  constructor(command: string, cwd: string, outside: OutsideRunner[] = []) {
    this.command = command;
    this.cwd = cwd;
    this.named = xmlFilesIn(command);
    this.outside = outsideReaders(outside);
    this.reader = new ResultsReader(this.outside);
    this.runners = [...outside, ...BUILT_IN_READERS];
    this.writers = this.runners.filter(({ reports }) => reports);
    const words = command.split(/[^\w-]+/);
    const isNamed = (runner: Runner): boolean => programsOf(runner).some((program) => words.includes(program));
    this.seen = new Set([...outside, ...this.writers.filter(isNamed)]);
  }

  cues(): RegExp[] {
    const ofReports = this.writers.flatMap(({ reports }) => [reports?.announced, reports?.reused?.line]);
    return [...this.reader.cues(), NAMES_FILES, ...regexesOf(ofReports)];
  }

  line(raw: string, stream?: string): void {
    this.reader.line(raw, stream);
    if (raw.length > 2000) return;
    const line = withoutEscapes(raw).trimEnd();
    if (NAMES_FILES.test(line) && this.named.length < LIMIT) this.named.push(...xmlFilesIn(line));
    for (const runner of this.writers) {
      const { announced, reused } = runner.reports ?? {};
      if (matches(announced, line)) this.seen.add(runner);
      if (!reused || !matches(reused.line, line) || this.reused.length >= LIMIT) continue;
      // A path that starts with an empty group lies in the check's own folder.
      const path = line.replace(regexOf(reused.line), reused.path);
      this.reused.push(path.startsWith("/") ? withSlashes(join(this.cwd, path)) : `/${path}`);
    }
  }

  private async written(): Promise<JunitReport[]> {
    const isReused = ({ path, runner }: ReportFile): boolean =>
      runner?.reports?.reused !== undefined &&
      (matches(runner.reports.reused.unsaid, this.command) ||
        this.reused.some((part) => withSlashes(path).includes(part)));
    const reports: JunitReport[] = [];
    const search = { since: this.started, named: this.named, writers: this.writers, seen: this.seen };
    for (const file of await findReportFiles(this.cwd, search)) {
      if (!file.fresh && !isReused(file)) continue;
      const { readJunit } = await import("./junit.ts");
      const report = await readJunit(file.path, file.runner).catch(() => undefined);
      if (report && (file.fresh || report.messages.length === 0)) reports.push(report);
    }
    return reports;
  }

  /** A build tool passes through its test step on the way to a package, which is a check that needs no test. */
  private counts(summary: Summary): boolean {
    const { asksForTests = "^" } = this.runners.find(({ name }) => name === summary.runner) ?? {};
    return sizeOf(summary) > 0 || matches(asksForTests, this.command);
  }

  /** Ends the run. `retries` says whether the check runs failed tests again. `messages` are those of failures in files. */
  async end(retries: () => Promise<boolean>): Promise<{ results?: Results; messages: string[] }> {
    const outside = await Promise.all(this.outside.map((reader) => reader.summaries()));

    const printed = [...this.reader.summaries(), ...outside.flat()].filter((summary) => this.counts(summary));
    const written = await this.written();
    const summaries = new Set(
      merged(
        printed,
        written.map(({ summary }) => summary),
      ),
    );
    const messages = written.flatMap(({ summary, messages }) => (summaries.has(summary) ? messages : []));
    const folded = withRetriesFolded([...summaries]);
    const retried = folded.length < summaries.size && (await retries());
    return { results: addUp(retried ? folded : [...summaries]), messages };
  }
}
