import type { TestReport } from "../ledger/test-report.ts";
import { digest } from "../system/hash.ts";
import { Tail } from "../system/log.ts";
import { clip, plain } from "../system/text.ts";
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

const NOISE: [RegExp, string][] = [
  [/\d{4}-\d\d-\d\d[T ][\d:_.]+Z?|\b\d{1,2}:\d\d:\d\d(?:[.,]\d+)?/g, "<time>"],
  [/\(?(?:< )?\b\d+(?:\.\d+)? ?(?:[nµum]?s|secs?|seconds?|milliseconds?|m|min)\b\)?|duration_ms\W+[\d.]+/g, ""],
  [/(?:\/private)?\/(?:tmp|var\/folders|var\/tmp)\/[^\s'"):]+|\\Temp\\[^\s'"):]+/g, "<temporary>"],
  [/\b(port|pid|process|seed|goroutine)\b\W{1,3}\d+|\(node:\d+\)|(?<=thread '[^']{0,200}') \(\d+\)/gi, "$1"],
  [/(localhost|127\.0\.0\.1|0\.0\.0\.0|::1?\]?):\d+/g, "$1"],
  [/\b0x[\da-f]{6,}\b|\b[\da-f]{8}-[\da-f-]{27}\b|\b1\d{9}(?:\d{3}){0,3}\b/gi, "<id>"],
  // An edit elsewhere moves line numbers, and a new test renumbers the others.
  [/(\.[a-z]{1,6}):\d+(?::\d+)?|, line \d+|:line \d+|^(\s*not ok) \d+|^\s*\d+\) /g, "$1$2"],
];

/** A line without what differs between two runs of the same failure. */
const withoutNoise = (line: string): string =>
  NOISE.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), line).trim();

/** Names a failure by its text. The order of lines does not count, since runners work in parallel. */
export const fingerprintOf = (text: string): string =>
  digest([...new Set(text.split("\n").map((line) => withoutNoise(line.slice(0, 1000))))].filter(Boolean).sort());

/** Picks the failing part out of a check's output as it streams by, in bounded memory. */
export class FailureReader {
  private failing = "";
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

  line(raw: string, stream = "stdout"): void {
    const line = plain(raw.slice(0, 2000));
    this.size += line.length + 1;
    if (this.head.length < EXCERPT_LIMIT) this.head += `${line}\n`;
    this.tail.add(`${line}\n`);
    this.messages.line(line, stream);
    if (this.failing.length > FAILING_LIMIT) return;
    const context = FAILING.test(line) ? CONTEXT : (this.context[stream] ?? 0);
    if (context === 0) return;
    const ends = PASSING.test(line) || COUNTS.test(line);
    this.context[stream] = ends ? 0 : context - 1;
    if (!ends) this.failing += `${line}\n`;
  }

  /** Where a runner reports failed tests, they and their messages are the failure, whatever else was printed. */
  failedTests(report: TestReport | undefined): void {
    if (report?.failed) this.names = report.cases.flatMap(({ name, outcome }) => (outcome === "failed" ? name : []));
  }

  /** All of a short output; of a long one, the failing part and the end. */
  excerpt(): string {
    if (this.size <= EXCERPT_LIMIT) return this.head.trimEnd();
    if (!this.failing) return this.tail.text().trimEnd();
    return `${clip(this.failing, EXCERPT_LIMIT - 2000)}\n[the end of the output]\n${this.tail.text().slice(-1500).trimEnd()}`;
  }

  fingerprint(exit: number): string {
    const said = this.names ? [...this.messages.lines].join("\n") : "";
    const text = [
      ...(this.names ?? []),
      said || this.failing || this.tail.text().split("\n").slice(-50).join("\n"),
    ].join("\n");
    return fingerprintOf(`exit ${exit}\n${text.replaceAll(this.workspace, ".")}`);
  }
}
