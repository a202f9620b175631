import type { TestReport } from "../ledger/test-report.ts";
import { Tail } from "../system/log.ts";
import { plain } from "../system/text.ts";
import type { NumberedLine } from "./headings.ts";
import { Headings, underHeadings } from "./headings.ts";
import type { FailureText } from "./noise/noise.ts";
import { MessageReader } from "./results/messages.ts";

const FAILING =
  /^\s*(?:not ok\b|\d+\) |[✖✗×●] |E {3})|\bfail(?:s|ed|ing|ure|ures)?\b|error|panic|exception|traceback|assert/i;
const PASSING = /^\s*(?:ok\b|[✔✓√] |PASS\b|--- PASS|\(pass\)|=== RUN|# Subtest)|(?:\.\.\. ok|\bPASSED\b.*)$/;
const COUNTS =
  /^\W*(?:tests?|suites|pass|skipped|todo|duration_ms)\b[:\s]+\d|\d+ (?:passing|passed|pass)\b|^\s*1\.\.\d+$|^Ran \d+ tests?|^running \d+ tests?|^collected \d+|\[ *\d+%\]$|^ +(?:Compiling|Checking|Downloaded|Finished) /i;
/** The lines after a failing one that belong to it. */
const CONTEXT = 20;
const FAILING_LIMIT = 60_000;
const EXCERPT_LIMIT = 12_000;
const LAST_LINES = 200;

/** Picks the failing part out of a check's output as it streams by, in bounded memory. */
export class FailureReader {
  private failing = "";
  private readonly failingLines: NumberedLine[] = [];
  private lastLines: NumberedLine[] = [];
  private readonly headings: Record<string, Headings> = {};
  private head = "";
  private readonly tail = new Tail(EXCERPT_LIMIT / 2);
  private size = 0;
  private readonly context: Record<string, number> = {};
  private readonly messages = new MessageReader();
  private names: string[] | undefined;
  private readonly workspace: string;

  constructor(workspace: string) {
    this.workspace = workspace;
  }

  cues(): RegExp[] {
    return [...(this.failing.length > FAILING_LIMIT ? [] : [FAILING]), ...this.messages.cues()];
  }

  isEager(stream: string): boolean {
    return (this.failing.length <= FAILING_LIMIT && (this.context[stream] ?? 0) > 0) || this.messages.isEager(stream);
  }

  line(raw: string, stream = "stdout"): void {
    const line = plain(raw.slice(0, 2000));
    this.size += line.length + 1;
    if (this.head.length < EXCERPT_LIMIT) this.head += `${line}\n`;
    this.tail.add(`${line}\n`);
    this.headings[stream] ??= new Headings();
    const numbered = this.headings[stream].read(line, this.size);
    if (this.lastLines.push(numbered) > 2 * LAST_LINES) this.lastLines = this.lastLines.slice(-LAST_LINES);
    this.messages.line(line, stream);
    if (this.failing.length > FAILING_LIMIT) return;
    const context = FAILING.test(line) ? CONTEXT : (this.context[stream] ?? 0);
    if (context === 0) return;
    const ends = PASSING.test(line) || COUNTS.test(line);
    this.context[stream] = ends ? 0 : context - 1;
    if (ends) return;
    this.failing += `${line}\n`;
    this.failingLines.push(numbered);
  }

  /** Where a runner reports failed tests, they and their messages are the failure, whatever else was printed. */
  failedTests(report: TestReport | undefined): void {
    if (report?.failed) this.names = report.cases.flatMap(({ name, outcome }) => (outcome === "failed" ? name : []));
  }

  /** All of a short output; of a long one, the failing part and the end. */
  excerpt(): string {
    if (this.size <= EXCERPT_LIMIT) return this.head.trimEnd();
    if (!this.failing) return underHeadings(this.lastLines, EXCERPT_LIMIT / 2, "last");
    const [lines, room] = [this.failingLines, EXCERPT_LIMIT - 2000];
    const whole = underHeadings(lines, Number.POSITIVE_INFINITY, "first");
    const failing =
      whole.length <= room
        ? whole
        : `${underHeadings(lines, room / 2, "first")}\n[lines left out]\n${underHeadings(lines, room / 2, "last")}`;
    return `${failing}\n[the end of the output]\n${underHeadings(this.lastLines, 1500, "last")}`;
  }

  failure(exit: number): FailureText {
    const said = this.names ? [...this.messages.lines].join("\n") : "";
    const text = said || this.failing || this.tail.text().split("\n").slice(-50).join("\n");
    return { names: this.names ?? [], lines: `exit ${exit}\n${text.replaceAll(this.workspace, ".")}`.split("\n") };
  }
}
