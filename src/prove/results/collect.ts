import { join } from "node:path";
import { plain } from "../../system/text.ts";
import type { JunitReport } from "./junit.ts";
import { ResultsReader } from "./reader.ts";
import { addUp, type Results } from "./report.ts";
import { findReportFiles, type ReportFile, xmlFilesIn } from "./report-files.ts";
import { withRetriesFolded } from "./retries.ts";
import type { Summary } from "./tally.ts";

const REUSED_TASK = /^(?:> Task )?((?::[\w.-]+)+) (?:UP-TO-DATE|FROM-CACHE)$/;
/** A package manager echoes its script, and pytest names its report. */
const NAMES_FILES = /^[>$] |generated xml file/;
const ASKS_FOR_TESTS = /(?<!-x)[\s:](?:test|check|verify)(?:[\s'"]|$)/;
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
  private readonly reader = new ResultsReader();
  private readonly started = Date.now();
  private readonly named: string[];
  /** The report folders of the tasks that Gradle did not run again, having checked their inputs and reports. */
  private readonly reused: string[] = [];
  private buildTool: boolean;
  private readonly command: string;
  private readonly cwd: string;

  constructor(command: string, cwd: string) {
    this.command = command;
    this.cwd = cwd;
    this.named = xmlFilesIn(command);
    this.buildTool = /\b(?:mvnw?|gradlew?)\b/.test(command);
  }

  line(raw: string, stream?: string): void {
    this.reader.line(raw, stream);
    if (raw.length > 2000 || !/\.xml|UP-TO-DATE|FROM-CACHE|BUILD (?:SUCCESS|FAIL)/.test(raw)) return;
    const line = plain(raw).trimEnd();
    this.buildTool ||= line.includes("BUILD ");
    if (NAMES_FILES.test(line) && this.named.length < LIMIT) this.named.push(...xmlFilesIn(line));
    const [task, module] = REUSED_TASK.exec(line)?.[1]?.split(":").reverse() ?? [];
    if (task && /test/i.test(task) && this.reused.length < LIMIT) {
      this.reused.push(join(module ? `/${module}` : this.cwd, "build", "test-results", task, "TEST-"));
    }
  }

  private async written(): Promise<JunitReport[]> {
    // With --quiet, Gradle does not say which tasks it reused.
    const quiet =
      /\bgradlew?\b/.test(this.command) && /\s(?:-q|--quiet)\b/.test(this.command) && ASKS_FOR_TESTS.test(this.command);
    const isReused = ({ path, runner }: ReportFile): boolean =>
      runner === "gradle" && (quiet || this.reused.some((start) => path.includes(start)));
    const reports: JunitReport[] = [];
    for (const file of await findReportFiles(this.cwd, this.started, this.named, this.buildTool)) {
      if (!file.fresh && !isReused(file)) continue;
      const { readJunit } = await import("./junit.ts");
      const report = await readJunit(file.path, file.runner).catch(() => undefined);
      if (report && (file.fresh || report.messages.length === 0)) reports.push(report);
    }
    return reports;
  }

  /** Ends the run. `retries` says whether the check runs failed tests again. `messages` are those of failures in files. */
  async end(retries: () => Promise<boolean>): Promise<{ results?: Results; messages: string[] }> {
    // Maven and Gradle pass through their test step on the way to a package, which is a check that needs no test.
    const printed = this.reader
      .summaries()
      .filter(
        (summary) => sizeOf(summary) > 0 || !/maven|gradle/.test(summary.runner) || ASKS_FOR_TESTS.test(this.command),
      );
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
