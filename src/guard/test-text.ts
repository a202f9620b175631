// Reads tests as text, in any language, so that layout, quotes and comments make no difference. Pure.

import { allRunners } from "../host/runners.ts";
import { once } from "../system/once.ts";
import { regexesOf } from "../system/patterns.ts";
import { marked } from "./source-marks.ts";

const COMMENT = /^(?:\/\/(?![/!])|#(?![[!])|\/\*|\* |\*\/|\*$|-- )/;
const IMPORT = /^(?:import|from|use|using|package|#include)\b|\brequire\(|^['"]use strict/;
const ASSERTION = /assert|expect|should|raises|throws|verify|\bt\.\w|\|\||==|^(?:\[|test|grep|diff|cmp) /i;
/** Lines that differ beyond this many are reported without a search for where they went. */
const SEARCHES = 500;

export const isAssertion = (line: string): boolean => ASSERTION.test(line);

export const isImport = (line: string): boolean => IMPORT.test(line);

export const codeLines = (text: string): string[] =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line && !COMMENT.test(line));

/** Words and operators, each with a space after it. */
const squash = (line: string): string =>
  (line.replace(/\s(?:\/\/|#) [^"'`]{0,200}$/, "").match(/[\p{L}\p{N}_]+|[^\s"'`\\,;(){}]/gu) ?? [])
    .map((token) => `${token} `)
    .join("");

const squashAll = (text: string): string => codeLines(text).map(squash).join("");

export const differsOnlyInLayout = (before: string, after: string): boolean => squashAll(before) === squashAll(after);

const isWhole = (line: string): boolean =>
  line.split(/[([{]/).length === line.split(/[)\]}]/).length && !/[,\\]$/.test(line);

/** The lines of `before` that `after` no longer says, assertions first. Imports do not count. */
export function lostLines(before: string, after: string): string[] {
  const lines = codeLines(after).map(squash);
  const [known, whole] = [new Set(lines), ` ${lines.join("")}`];
  let length = 1;
  const lineEnds = new Set(lines.map((line) => (length += line.length)));
  let searches = 0;
  const survives = (line: string): boolean => {
    const tokens = squash(line);
    if (!tokens || known.has(tokens) || IMPORT.test(line)) return true;
    if (++searches > SEARCHES) return false;
    // An assertion that now goes on, as with `or True`, is another assertion.
    const mustEnd = ASSERTION.test(line) && isWhole(line) && !line.startsWith(".");
    for (let at = whole.indexOf(` ${tokens}`); at >= 0; at = whole.indexOf(` ${tokens}`, at + 1)) {
      if (!mustEnd || lineEnds.has(at + 1 + tokens.length)) return true;
    }
    return false;
  };
  const lost = codeLines(before).filter((line) => !survives(line));
  return [...lost.filter((line) => ASSERTION.test(line)), ...lost.filter((line) => !ASSERTION.test(line))];
}

const USUAL_DECLARATION =
  /^x?(?:it|test)(?:\.\w+){0,2}[ (]\s*(["'`])((?:\\.|(?!\1)[^\\\n]){1,300})\1|^(?:(?:async|pub|public) )?(?:def|func|function|void) ([tT]est\w*)/;
const declarations = once(() =>
  regexesOf([USUAL_DECLARATION, ...allRunners().map(({ source }) => source?.declares)]).map(
    ({ source, flags }) => new RegExp(source, `gm${flags.replace("m", "")}`),
  ),
);
const SKIP = marked(
  "skips",
  /(?:\b(?:it|test|t|this|self)\.|@)(?:skip|todo)|^x(?:it|test)\b|\b(?:skip|todo): (?:true|["'])/i,
);
/** A mark to skip a test stands above its declaration, in it, or just after it. */
const head = (code: string, from: number, declaration: number, next = code.length): string[] => [
  ...code.slice(from, declaration).split("\n"),
  ...code.slice(declaration, next).split("\n", 3),
];

/** The tests that `text` declares by a literal name, each with whether it bears a mark to skip it. */
export function declaredTests(text: string): Map<string, boolean> {
  const code = codeLines(text).join("\n");
  const found = declarations()
    .flatMap((pattern) => [...code.matchAll(pattern)])
    .sort((a, b) => a.index - b.index)
    .filter(({ index }, at, all) => index >= (all[at - 1]?.index ?? 0) + (all[at - 1]?.[0].length ?? 0));
  // Decorators and attributes stand above the declaration that they belong to.
  const starts = found.map(({ index }) => {
    const above = code
      .slice(Math.max(0, index - 1000), index)
      .split("\n")
      .slice(0, -1);
    const marks = above.slice(above.findLastIndex((line) => !/^(?:@|#\[)/.test(line)) + 1);
    return index - marks.reduce((sum, line) => sum + line.length + 1, 0);
  });
  return new Map(
    found.map((match, at) => [
      match.findLast((group) => group !== undefined) ?? "",
      head(code, starts[at] ?? 0, match.index, starts[at + 1]).some(SKIP.test),
    ]),
  );
}

/** The tests that `before` declares, and whose names occur nowhere in `after`. */
export function removedTests(before: string, after: string): string[] {
  const kept = declaredTests(after);
  const missing = [...declaredTests(before).keys()].filter((name) => !kept.has(name));
  const whole = missing.length > 0 ? ` ${squashAll(after)}` : "";
  return missing.filter((name, index) => index > SEARCHES || !whole.includes(` ${squash(name)}`));
}

/** The lines that `after` has and `before` lacks. */
export function addedLines(before: string, after: string): string[] {
  const known = new Set(codeLines(before));
  return codeLines(after).filter((line) => !known.has(line));
}
