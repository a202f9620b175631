// Tells tests that only call the code and assert from those that could reach other tests. In doubt a test is not plain. Pure.

import type { Edit } from "./edits.ts";
import { isTest } from "./findings.ts";
import { marked } from "./source-marks.ts";
import { codeLines, declaredTests, isAssertion, isImport } from "./test-text.ts";

const STRING = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/g;
/** Starts or ends a test or a group of them. */
const FRAME = marked(
  "annotates",
  /^(?:(?:describe|suite|it|test)\b|(?:(?:async|pub|public) )*(?:(?:def|func) [tT]est|(?:fn|void|mod) |class \w*Test)|#!\/|\. \S+$|(?:end|[\])},;"'` ])+$)/,
);
/** Within a test: a local name, a condition or a loop. */
const LOCAL = /^\s+(?:(?:const|let|var|if|for)\b|[\w, ]+:?= )/;
/** Changes what tests share: an object's member, the process, files, or the runner through its hooks. */
const REACHES_OUT = marked(
  "hooks",
  /(?:\.\s*[\w$]+|\])\s*(?:[-+*|&?]{1,2})?=(?![=>])|\bexit\b(?! 1)|\b(?:global\w*|nonlocal|process|window|prototype|Object|Reflect|Function|Deno|Bun|System|eval|exec|del|delete|unsafe|static|only|skip|init|(?:set|del|get)attr|vars|__\w+__|(?:before|after)(?:All|Each)?|set[uU]p\w*|tear[dD]own\w*)\b|[mM]ock|[pP]atch|[sS]tub|spy|[fF]ake|\b(?:open|write\w*|import\()/,
);
const SYSTEM_MODULE =
  /\b(?:fs|os|sys|vm|module|child_process|subprocess|shutil|pathlib|builtins|importlib|ctypes|gc)\b/;

const wordsOf = (line: string): string[] => line.match(/[\w$]+|\*/g) ?? [];

/** The lines that `after` has in one block, if all else is as in `before`, and only closing lines follow the block. */
function appended(before: string[], after: string[]): string[] | undefined {
  const differing = before.findIndex((line, index) => line !== after[index]);
  const rest = differing < 0 ? [] : before.slice(differing);
  const [start, end] = [before.length - rest.length, after.length - rest.length];
  const isKept =
    end >= start && rest.every((line, at) => line === after[end + at] && /^\s*(?:end|[\])};]+)$/.test(line));
  return isKept ? after.slice(start, end) : undefined;
}

/** Whether the names that the pinned tests use still come from where they did. */
function keepsNames(before: string[], after: string[], pinnedCode: string): boolean {
  const widens = (line: string, old: string): boolean => wordsOf(old).every((word) => wordsOf(line).includes(word));
  const used = new Set([...wordsOf(pinnedCode.replace(STRING, "")), "as", "*"]);
  const bindsUsedName = (line: string): boolean => {
    const known = wordsOf(before.find((old) => widens(line, old)) ?? "import from const require use");
    return wordsOf(line.replace(STRING, "")).some((word) => used.has(word) && !known.includes(word));
  };
  return (
    before.every((old) => after.some((line) => widens(line, old))) &&
    (!pinnedCode || !after.some((line) => !before.includes(line) && bindsUsedName(line)))
  );
}

/** Whether an edit is a new file of plain tests, or plain tests at the end of a file. */
export function addsPlainTests(edit: Edit): boolean {
  if (!isTest(edit) || edit.started || edit.status === "deleted") return false;
  const [before = {}, after = {}] = [edit.before, edit.after].map((text) =>
    Object.groupBy(
      text.split(/\r?\n/).filter((line) => codeLines(line).length > 0),
      (line) => (isImport(line.trim()) ? "imports" : "code"),
    ),
  );
  const [pinnedCode, pinnedImports] = [before.code ?? [], before.imports ?? []];
  const added = appended(pinnedCode, after.code ?? []);
  if (!added || !keepsNames(pinnedImports, after.imports ?? [], pinnedCode.join("\n"))) return false;
  const imports = (after.imports ?? []).filter((line) => !pinnedImports.includes(line));
  const pinnedTests = declaredTests(edit.before);
  const isPlainLine = (line: string): boolean =>
    FRAME.test(line.trim().replace(STRING, '""')) || LOCAL.test(line) || (isAssertion(line) && !/^\w+ *=/.test(line));
  return (
    added.every(isPlainLine) &&
    // Go lists its imports one to a line.
    ![...imports, ...added.filter((line) => /^\s*"\S+"$/.test(line))].some((line) => SYSTEM_MODULE.test(line)) &&
    ![...imports, ...added].some((line) => REACHES_OUT.test(line.replace(STRING, '""'))) &&
    ![...declaredTests(added.join("\n")).keys()].some((name) => pinnedTests.has(name))
  );
}
