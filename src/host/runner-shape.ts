// What a plugin's runner may say. A misspelt member would silently guard nothing, so an unknown one is refused.
import * as v from "valibot";
import { regexOf } from "../system/patterns.ts";

const Text = v.pipe(v.string(), v.nonEmpty("Expected some text"));
const Texts = v.array(Text);

const Pattern = v.pipe(
  v.union([Text, v.object({ source: Text, flags: v.string() })], "Expected a regular expression"),
  v.rawCheck(({ dataset, addIssue }) => {
    try {
      if (dataset.typed) regexOf(dataset.value);
    } catch (error) {
      addIssue({ message: error instanceof Error ? error.message : "Expected a regular expression" });
    }
  }),
);
const [texts, pattern, flag] = [v.optional(Texts), v.optional(Pattern), v.optional(v.boolean())];
const optional = <Entries extends v.ObjectEntries>(entries: Entries) => v.optional(v.strictObject(entries));
const listOf = <Entries extends v.ObjectEntries>(entries: Entries) => v.optional(v.array(v.strictObject(entries)));

const FileName = v.pipe(Text, v.regex(/^[^/\\\s]+$/, "Expected a file's name, without a folder or arguments"));
const Glob = v.pipe(Text, v.regex(/^(?![/~]|\w:)/, "Expected a glob within the project"));
const Inside = v.pipe(Glob, v.regex(/^(?!.*\.\.)/, "Expected a glob within the project"));
const JudgeGlobs = v.optional(
  v.array(v.pipe(Glob, v.regex(/^[^!]/, "A plugin may add judge files, and never remove any"))),
);

export const RUNNER = {
  programs: v.pipe(v.array(FileName), v.nonEmpty("Expected at least one entry")),
  aliases: v.optional(v.array(FileName)),
  judgeFiles: JudgeGlobs,
  settings: JudgeGlobs,
  manifests: listOf({ files: Texts, keys: texts, parts: v.optional(v.array(Pattern)), comments: pattern }),
  source: optional({
    declares: pattern,
    skips: pattern,
    reported: optional({ files: Pattern, name: Pattern }),
    annotates: pattern,
    hooks: pattern,
    wildcard: pattern,
    silences: pattern,
    asksIfTested: pattern,
    disarms: pattern,
    inlineTests: optional({ files: Pattern, start: Pattern }),
  }),
  leaves: v.optional(v.array(FileName)),
  results: optional({ passed: pattern, failed: pattern, skipped: pattern }),
  /** Stands for a `results` function. */
  cues: v.optional(v.array(Pattern)),
  messages: optional({
    start: pattern,
    end: pattern,
    printed: optional({ start: Pattern, end: Pattern }),
    wrapped: pattern,
  }),
  reports: optional({
    files: Texts,
    marks: Texts,
    announced: pattern,
    listsRetries: flag,
    reused: optional({ line: Pattern, path: Text, unsaid: pattern }),
  }),
  notATest: pattern,
  asksForTests: pattern,
  quiet: pattern,
  quietSetting: optional({ files: v.array(FileName), pattern: Pattern }),
  cache: optional({
    env: v.optional(v.record(v.string(), v.string())),
    separator: v.optional(Text),
    stored: optional({ files: v.array(Inside), marks: Texts }),
    reported: pattern,
  }),
  starts: optional({ after: v.optional(Text), valued: texts, except: texts, interpreter: v.optional(FileName) }),
  checks: listOf({
    kind: v.picklist(["test", "lint", "typecheck", "build", "all", "named"]),
    command: pattern,
    name: v.optional(Text),
    needs: texts,
    mayFail: flag,
  }),
  needs: texts,
  hidesFailure: texts,
  checksNothing: texts,
  narrows: pattern,
  unsafe: pattern,
  watchesInTerminal: pattern,
  install: optional({ files: v.array(FileName), command: Text, into: v.optional(FileName) }),
  measures: listOf({
    kind: v.picklist(["benchmark", "coverage", "errors"]),
    reads: Pattern,
    offer: optional({ files: v.array(Inside), pattern: Pattern, command: Text }),
  }),
};
