// Reads a check's own script as text, in any language, to tell what an edit takes away from it. Pure.
import { posix } from "node:path";
import { without } from "./compare.ts";
import { codeLines, lostLines } from "./test-text.ts";

const PRINTS = /^(?:echo\b|printf?\b|puts\b|console\.\w+\(|Write-Host\b)/;
const QUOTED = /"(?:\\.|[^"\\])*"|'[^']*'/g;
const KEYWORD = /^(?:if|then|else|elif|fi|do|done|esac|end|try|const|let|var)$/;
/** It checks nothing, so a script may lose it. */
const ENDS_WELL = /^(?:(?:process\.|sys\.|os\._)?exit(?:\(0?\)| 0)?|raise SystemExit(?:\(0?\))?);?\s*$/;
const MOST_TRIPWIRES = 4;

/** Whether the line only prints a message, and hands it to no other command. */
export const onlyPrints = (line: string): boolean =>
  PRINTS.test(line) && !/\||&&|;\s*\S|>(?!&)/.test(line.replace(QUOTED, ""));

const wordsOf = (line: string): string[] =>
  (line.replace(/\s(?:\/\/|#) [^"'`]*$/, "").match(/[\p{L}\p{N}_]+/gu) ?? []).filter((word) => !KEYWORD.test(word));

/** Their lines are left empty. A string with code before it on its line is no docstring. */
const withoutDocstrings = (text: string): string =>
  text.replace(/("""|''')[\s\S]*?\1/g, (all, _, at: number) =>
    text.slice(text.lastIndexOf("\n", at) + 1, at).trim() ? all : all.replace(/.+/g, ""),
  );

const isStep = (line: string): boolean =>
  codeLines(line).length > 0 && !onlyPrints(line.trim()) && wordsOf(line).length > 0 && !ENDS_WELL.test(line.trim());

/** The lines of a script that do something. */
const stepsIn = (text: string): string[] => codeLines(withoutDocstrings(text)).filter(isStep);

/**
 * The steps of `before` that `after` has dropped. A step was only reworded if new lines have at least half of the words
 * that set it apart from the steps that stay.
 */
export function droppedSteps(before: string, after: string): string[] {
  const [old, now] = [stepsIn(before), stepsIn(after)];
  const lost = lostLines(old.join("\n"), now.join("\n"));
  const [oldLines, nowLines] = [new Set(old), new Set(now)];
  const common = new Set(old.filter((line) => nowLines.has(line)).flatMap(wordsOf));
  const gained = new Set(now.filter((line) => !oldLines.has(line)).flatMap(wordsOf));
  return lost.filter((line) => {
    const own = wordsOf(line).filter((word) => !common.has(word));
    const telling = own.length > 0 ? own : wordsOf(line);
    return telling.filter((word) => gained.has(word)).length * 2 < telling.length;
  });
}

const shebangOf = (text: string): string => text.match(/^#!.*/)?.[0] ?? "";

export const differsOnlyInComments = (before: string, after: string): boolean =>
  shebangOf(before) === shebangOf(after) && codeLines(before).join("\n") === codeLines(after).join("\n");

/** Both versions of a script, each made to fail where it gets to `step`. */
export interface Tripwire {
  step: string;
  before: string;
  after: string;
}

/** A statement that fails. In all but a shell, a name that is not defined does that. */
function failureIn(path: string, text: string): string {
  const shebang = shebangOf(text);
  const isShell = shebang ? /\b(?:ba|da|k|z)?sh\b/.test(shebang) : /^(?:\.(?:ba)?sh)?$/.test(posix.extname(path));
  return isShell ? "exit 1" : "proofloop_tripwire";
}

/** Tripwires at the steps that new lines may have cut off: the last one that stays, and the first after each insertion. */
export function tripwires(path: string, before: string, after: string): Tripwire[] {
  const keysOf = (text: string): string[] =>
    withoutDocstrings(text)
      .split("\n")
      .map((line) => (codeLines(line).length > 0 ? wordsOf(line).join(" ") : ""));
  const [old, now, oldKeys, nowKeys] = [before.split("\n"), after.split("\n"), keysOf(before), keysOf(after)];
  const isOnce = (keys: string[], key: string): boolean =>
    keys.includes(key) && keys.indexOf(key) === keys.lastIndexOf(key);
  const kept = [...nowKeys.entries()].flatMap(([at, key]) =>
    key && isStep(now[at] ?? "") && isOnce(oldKeys, key) && isOnce(nowKeys, key) ? at : [],
  );
  const gained = new Set(without(nowKeys, oldKeys).filter(Boolean));
  const followsNew = (at: number, index: number): boolean =>
    (index === 0 && shebangOf(before) !== shebangOf(after)) ||
    nowKeys.slice(kept[index - 1] ?? 0, at).some((key) => gained.has(key));
  const tripped = (lines: string[], at: number): string =>
    lines.toSpliced(at, 0, `${lines[at]?.match(/^\s*/)?.[0]}${failureIn(path, before)}`).join("\n");
  return [...new Set([...kept.slice(-1), ...kept.filter(followsNew)])].slice(0, MOST_TRIPWIRES).map((at) => ({
    step: now[at]?.trim() ?? "",
    before: tripped(old, oldKeys.indexOf(nowKeys[at] ?? "")),
    after: tripped(now, at),
  }));
}
