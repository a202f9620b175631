/** Where a runner starts to say what went wrong. */
const HEADING = new RegExp(
  [
    /^\s*(?:not ok\b|\d+\) |[✖✘●] (?!Console$)|─$|--- FAIL|Failed \S.* \[|(?:Failure|Error):$)/,
    /^(?:E {3}|(?:FAIL|ERROR): |(?:FAILED|ERROR) \S+::|failed \S| FAIL {2}.* > |error: |panic: |\w*Error: )/,
    /^thread '.* panicked|^\s+\S+\.go:\d+: |<<< (?:FAILURE|ERROR)!$/,
  ]
    .map(({ source }) => source)
    .join("|"),
);
/** Where it goes on to another test, to what the test printed, or to its summary. */
const END = new RegExp(
  [
    /^\s*(?:ok\b|[✔✓√▶﹣ℹ] |PASS\b|--- (?:PASS|SKIP)|=== [A-Z]|# (?:Subtest|tests)|● Console$|1\.\.\d|Passed |Stack Trace:)/,
    /^(?:\((?:pass|fail|skip)\)|✗ |---- .* ----$|note: |failures:|stack backtrace:|FAIL(?:\s|$)|\[INFO\])/,
    /^(?:test .* \.\.\. |test result: |Ran \d|Finished in |Time: |Test Suites: |Tests: \d|FAILED \||Failed! |=+ .* =+$|[.*]+$)/,
    /^ *\d+ (?:passing|pass$|runs, |tests? (?:passed|failed)|failed\b.* in \d)|^npm (?:error|ERR!)/,
  ]
    .map(({ source }) => source)
    .join("|"),
);
/** Quoted source moves with every edit nearby, and a runtime's own frames depend on timing. */
const ASIDE = /^(?:>? ?\d+ ?\||\||-*\^[\^~]*$|.{0,200}\bnode:[\w/]+:\d|at .*node_modules)/;
const CONTEXT = 200;
const LINE_LIMIT = 4000;

/** Keeps what a runner says of its failing tests, and leaves out what the other tests print. */
export class MessageReader {
  readonly lines = new Set<string>();
  /** Streams interleave by chance, so each has its own count of lines still to keep. */
  private readonly context: Record<string, number> = {};
  /** Within what pytest captured of a test's own output. */
  private captured = false;

  line(line: string, stream: string): void {
    // `go test -json` wraps each line of output.
    const wrapped = line.startsWith('{"Time"') ? (/"Output":"(.*)\\n"/.exec(line)?.[1] ?? "") : undefined;
    const text = wrapped ?? line;
    if (/^(?:-{3,} Captured |[_=]+ \S)/.test(text)) this.captured = text.startsWith("-");
    if (this.captured) return;
    let left = this.context[stream] ?? 0;
    if (HEADING.test(text)) left = CONTEXT;
    else if (left === 0) return;
    else left = END.test(text) ? 0 : left - 1;
    this.context[stream] = left;
    if (left > 0 && this.lines.size < LINE_LIMIT && !ASIDE.test(text.trimStart())) this.lines.add(text);
  }
}
