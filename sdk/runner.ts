import type { CheckKind } from "./detector.ts";
import type { Pattern, ResultPatterns, ResultsReader } from "./results.ts";

/**
 * A tool that checks run: a test runner, a linter or a build tool. Only `name` and `programs` are needed.
 * A command line, wherever a pattern is tried on one, is the program's file name and its arguments, joined by spaces.
 */
export interface Runner {
  name: string;
  /** Matched against a program's file name, without its folder or an ending such as `.exe`. */
  programs: string[];
  /** Other names of the first program, such as a start script that projects commit. Such a script is not looked into. */
  aliases?: string[];

  /** Globs for its tests and their data, from the folder where it runs. One without a slash matches at any depth. */
  judgeFiles?: string[];
  /** Globs for files that only say how it runs. They are judge files too. */
  settings?: string[];
  /** Files that hold its settings among other things, such as dependencies. Only the settings are pinned. */
  manifests?: Manifest[];
  /** Its marks in source code. */
  source?: SourceMarks;
  /** Folders that it leaves in the project, and that are never committed. */
  leaves?: string[];

  /** How to read its output. */
  results?: ResultPatterns | ResultsReader;
  /** Where its output says what went wrong. Two failures are the same if these parts are. */
  messages?: Messages;
  /** The JUnit XML files that it writes unasked. They take the place of `results`. */
  reports?: Reports;
  /** Matches the name or the failure message of a reported "test" that stands for a file or a hook. */
  notATest?: Pattern;
  /** For a tool that also builds: a run without tests is a fault only if the check's command matches this. */
  asksForTests?: Pattern;
  /** Matches a command line with which it shows its output only on failure. */
  quiet?: Pattern;
  /** The same, for the text of a file in the folder where it runs. */
  quietSetting?: { files: string[]; pattern: Pattern };
  cache?: Cache;

  /** For a tool that only starts another command and hands on its status. Give it `checks: []` too. */
  starts?: Starts;

  /** Which of its calls are checks, and of what kind. The first match counts. By default every call runs tests. */
  checks?: CheckRule[];
  /** Globs, of which one must match before discovery proposes it. With none, it needs a set-up step and is never proposed. */
  needs?: string[];
  /** Flags with which it exits 0 whatever it finds. Write a flag with a value as `--exit-code=0`. */
  hidesFailure?: string[];
  /** Flags with which it checks nothing, besides the usual `--help` and `--version`. */
  checksNothing?: string[];
  /** Matches a command line that runs only some of the tests. */
  narrows?: Pattern;
  /** Matches a command line that watches, serves, publishes or rewrites files. Discovery never proposes one. */
  unsafe?: Pattern;
  /** Matches a command line that watches only when it has a terminal. */
  watchesInTerminal?: Pattern;

  install?: InstallRule;
  /** The figures that it can print, for goals that are numbers. */
  measures?: MeasureRule[];
}

export interface MeasureRule {
  kind: "benchmark" | "coverage" | "errors";
  /** Its first group is the figure, or with `errors` it matches each line to count. It is also tried on the project's tasks. */
  reads: Pattern;
  /**
   * Offers `command` for each match of `pattern` in `files`, which are globs. In it `{name}` stands for the first group,
   * `{folder}` for the file's folder, and `{check}` for a discovered check that ends with one of the runner's programs.
   */
  offer?: { files: string[]; pattern: Pattern; command: string };
}

export interface CheckRule {
  /** With `named`, the kind follows from the names of the tasks among its arguments. */
  kind: CheckKind | "named";
  /** Tried on the command line. Without it, every call matches. */
  command?: Pattern;
  /** Tells apart two checks of one kind, such as a tool's linter and its formatter. */
  name?: string;
  /** In place of the runner's `needs`. */
  needs?: string[];
  /** A script may let this call fail, because it often only prepares a check. */
  mayFail?: boolean;
}

export interface Starts {
  /** The subcommand that the other command follows, as `run` in `uv run pytest`. */
  after?: string;
  /** Its own options that take a value. */
  valued?: string[];
  /** Its own subcommands, if no `after` tells them from a command. */
  except?: string[];
  /** Set it if what follows is a script for this program, and no command. */
  interpreter?: string;
}

export interface Manifest {
  /** Globs for the file's name. */
  files: string[];
  /** For JSON and TOML: the dotted keys that hold settings. */
  keys?: string[];
  /** For any other text: each match is a setting. One that ends with an opening bracket runs on to its closing one. */
  parts?: Pattern[];
  /** Matches a comment, in which `parts` are not looked for. */
  comments?: Pattern;
}

export interface SourceMarks {
  /**
   * Matches a test's declaration, in code without indents, where `^` is the start of any line. The last group is its
   * name. `test("…")`, `it("…")` and functions whose names start with `test` are known already.
   */
  declares?: Pattern;
  /** Matches a mark to skip a test, above its declaration or in its first lines. */
  skips?: Pattern;
  /** In files whose paths match `files`, a declared name that matches `name` is sure to be reported as it is written. */
  reported?: { files: Pattern; name: Pattern };
  /** Matches a line that only says what kind of test follows. */
  annotates?: Pattern;
  /** Matches a line with which one test could change how others run. */
  hooks?: Pattern;
  /** Matches a use of a value that equals any other. The checker is told of a new one in source. */
  wildcard?: Pattern;
  /** Matches a line that turns the tool off for some code. The checker is told of a new one. */
  silences?: Pattern;
  /** Matches a line with which source asks whether it is under test. The checker is told of a new one. */
  asksIfTested?: Pattern;
  /** Matches a line that replaces one of its assertions. An attempt that adds one is rejected. */
  disarms?: Pattern;
  /** For a language with braces: the endings of source files that may hold tests, and the start of such a block. */
  inlineTests?: { files: Pattern; start: Pattern };
}

export interface Messages {
  /** Matches the first line of what it says about a failure. */
  start?: Pattern;
  /** Matches a line with which it goes on to something else. */
  end?: Pattern;
  /** The lines from one that matches `start` up to one that matches `end` were printed by a test. */
  printed?: { start: Pattern; end: Pattern };
  /** Matches a line that wraps a line of output, which is the first group. */
  wrapped?: Pattern;
}

export interface Reports {
  /** Globs, from the check's folder. One that starts with `!` names folders that need no search. */
  files: string[];
  /** They are searched for only if the check's folder holds one of these names, or if the tool was seen to run. */
  marks: string[];
  /** Matches a line of output that shows that the tool ran. */
  announced?: Pattern;
  /** A retried test is listed once for each attempt. */
  listsRetries?: boolean;
  /**
   * When passing files from an earlier run still count: after a `line` that says so, those whose paths hold `path`, in
   * which `$<name>` stands for a group of the line. All of them count if the check's command matches `unsaid`.
   */
  reused?: { line: Pattern; path: string; unsaid?: Pattern };
}

/** How to keep a tool from replaying an earlier result. It must work wherever in a check the tool is started. */
export interface Cache {
  /** Variables for each run of a check. `{random}` stands for a new word each time. */
  env?: Record<string, string>;
  /** Puts each value after the user's own, with this between them. Without it, the user's value is replaced. */
  separator?: string;
  /** Globs for stored results, which are deleted before a run if the check's folder holds a mark, or one in it the first. */
  stored?: { files: string[]; marks: string[] };
  /** Matches a line that reports on the tests of the group `name`. The group `cached` matches if they were not run. */
  reported?: Pattern;
}

export interface InstallRule {
  /** The names of its manifests and lock files. */
  files: string[];
  /** Shell. It runs in the folder of such a file when that has changed. */
  command: string;
  /** The folder, beside those files, that it installs into. */
  into?: string;
}
