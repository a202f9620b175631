// Puts the pinned test settings back into a build file that has no keys to go by, and keeps every other change. Pure.

import * as util from "node:util";
import type { Manifest, Pattern } from "proofloop/sdk";
import { regexOf } from "../system/patterns.ts";

interface Piece {
  text: string;
  isSetting: boolean;
}

interface Span {
  start: number;
  end: number;
  isSetting: boolean;
}

/** Past this product of the pieces and the changed ones, comparing takes too much memory, and the whole file is pinned. */
const WORK_LIMIT = 20_000_000;

/** Where the bracket just before `from` closes. */
function closing(text: string, from: number): number {
  const marks = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[([{}\])]/g;
  marks.lastIndex = from;
  for (let depth = 1, mark = marks.exec(text); mark; mark = marks.exec(text)) {
    depth += "([{".includes(mark[0]) ? 1 : ")]}".includes(mark[0]) ? -1 : 0;
    if (depth === 0) return marks.lastIndex;
  }
  return text.length;
}

function everywhere(pattern: Pattern): RegExp {
  const { source, flags } = regexOf(pattern);
  return new RegExp(source, `${flags.replace("m", "")}gm`);
}

function spansOf(text: string, { parts = [], comments }: Manifest): Span[] {
  const code = comments ? text.replace(everywhere(comments), (comment) => comment.replace(/\S/g, " ")) : text;
  return parts
    .flatMap((part) => [...code.matchAll(everywhere(part))])
    .filter(([match]) => match.trim())
    .sort((a, b) => a.index - b.index)
    .reduce((spans: Span[], { 0: match, index }) => {
      const [start, end] = [index + match.search(/\S/), index + match.trimEnd().length];
      if (start >= (spans.at(-1)?.end ?? 0))
        spans.push({ start, end: /[([{]$/.test(match) ? closing(code, end) : end, isSetting: true });
      return spans;
    }, []);
}

/** Each setting is one piece. The rest is cut into lines, and between the tags of XML. */
function piecesOf(text: string, manifest: Manifest): Piece[] {
  const plain = (from: number, to?: number): Piece[] =>
    text
      .slice(from, to)
      .split(/(?<=\n)|(?<=>)(?=<)/)
      .flatMap((line) => (line ? { text: line, isSetting: false } : []));
  const spans = spansOf(text, manifest);
  return [
    ...spans.flatMap(({ start, end }, index) => [
      ...plain(spans[index - 1]?.end ?? 0, start),
      { text: text.slice(start, end), isSetting: true },
    ]),
    ...plain(spans.at(-1)?.end ?? 0),
  ];
}

/** Layout is no change. */
const keyOf = ({ text, isSetting }: Piece): string =>
  (isSetting ? "!" : text.endsWith("\n") ? "$" : " ") +
  text
    .replace(/\s+/g, " ")
    .replace(/ ?([^\w ]) ?/g, "$1")
    .trim();

const settingsIn = (pieces: Piece[]): string =>
  pieces.flatMap((piece) => (piece.isSetting ? keyOf(piece) : [])).join("\n");

/** One place where the two texts differ. */
function merged(removed: Piece[], added: Piece[]): string {
  const settings = removed.filter(({ isSetting }) => isSetting);
  const isBlank = ({ text }: Piece): boolean => !text.trim();
  // A setting that was removed together with what enclosed it needs that back.
  if (settings.length > 0 && added.every((piece) => piece.isSetting || isBlank(piece)))
    return removed.map(({ text }) => text).join("");
  const kept = added.map(({ text, isSetting }) => (isSetting ? (settings.shift()?.text ?? "") : text));
  return [...kept, ...settings.map(({ text }) => `\n${text}\n`)].join("");
}

/** The text `body`, with the settings that `judge`, another version of the file, has. */
export function withPartsOf(body: string, judge: string, manifest: Manifest): string {
  const [pinned = [], own = []] = [judge, body].map((text) => piecesOf(text, manifest));
  if (settingsIn(pinned) === settingsIn(own)) return body;
  const [old, now] = [pinned.map(keyOf), own.map(keyOf)];
  const changed = new Set(old).symmetricDifference(new Set(now)).size + Math.abs(old.length - now.length);
  if ((old.length + now.length) * changed > WORK_LIMIT) return judge;
  const [from, to] = [pinned.values(), own.values()];
  let [result, removed, added]: [string, Piece[], Piece[]] = ["", [], []];
  for (const [side] of util.diff(old, now)) {
    const [before, after] = [side >= 0 ? from.next().value : undefined, side <= 0 ? to.next().value : undefined];
    if (before && after) [result, removed, added] = [result + merged(removed, added) + after.text, [], []];
    else if (before) removed.push(before);
    else if (after) added.push(after);
  }
  return result + merged(removed, added);
}
