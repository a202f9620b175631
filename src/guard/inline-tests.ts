// Tests inside source files: Rust's, Python's and Zig's test items, doctests, and the blocks that a runner declares. Pure.
import { allRunners } from "../host/runners.ts";
import { once } from "../system/once.ts";
import { regexOf } from "../system/patterns.ts";
import { codeOnly, endOfItem } from "./brackets.ts";

interface Region {
  /** Names the region in another version of the file. */
  key: string;
  start: number;
  end: number;
  /** It makes sense at the end of the file, if its place is gone. */
  movable: boolean;
}

/** The items that `opening` starts. One that `standsAlone` rejects is a field or a statement, and so is source. */
function items(text: string, rust: boolean, opening: RegExp, standsAlone = /^/): Region[] {
  if (text.search(opening) < 0) return [];
  const code = codeOnly(text, rust);
  const regions: Region[] = [];
  for (const { index: start } of code.matchAll(opening)) {
    if (start < (regions.at(-1)?.end ?? 0)) continue;
    const head = code
      .slice(start, start + 500)
      .replace(/#\[[^\]]*\]/g, "")
      .trim();
    if (!standsAlone.test(head)) continue;
    const end = endOfItem(code, start);
    const key = (head.split(/[{;(=]/)[0] ?? "").replace(/\s+/g, " ").trim();
    regions.push({ key, start, end: code[end] === ";" ? end + 1 : end, movable: !/[ \t]/.test(code.charAt(start)) });
  }
  return regions;
}

/** Runs of lines from one that `opens` to one that `closes`, named after the declaration that they document. */
function examples(text: string, opens: RegExp, closes: RegExp, side: "above" | "below"): Region[] {
  const regions: Region[] = [];
  let [offset, owner, named] = [0, "", 0];
  let start: number | undefined;
  for (const line of text.split("\n")) {
    const next = offset + line.length + 1;
    if (start !== undefined && closes.test(line)) {
      regions.push({ key: `example ${owner}`, start, end: side === "above" ? next : offset, movable: false });
      start = undefined;
    } else if (start === undefined && opens.test(line)) start = offset;
    const declared =
      start === undefined && /^[\w ()\t]{0,60}?\b(?:def|class|fn|struct|enum|trait|mod|type) (\w+)/.exec(line);
    if (declared) {
      owner = declared[1] ?? "";
      if (side === "above") for (const region of regions.slice(named)) region.key = `example ${owner}`;
      named = regions.length;
    }
    offset = next;
  }
  return regions;
}

const RUST_TEST = /^[ \t]*(?:#\[[^\]\n]*\]\s*){0,5}#\[(?:cfg\((?:all\()?test\b|(?:\w+::)?(?:rs)?test\b)/gm;
const RUST_ITEM = /^(?:pub\b\S* )?(?:async )?(?:mod|fn|use|impl|struct|enum|const|static|macro_rules)\b/;
const RUST_FENCE = /^\s*\/\/[/!]\s*```/;

function together(tests: Region[], doctests: Region[]): Region[] {
  const outside = ({ start, end }: Region): boolean => !tests.some((test) => start < test.end && end > test.start);
  return [...tests, ...doctests.filter(outside)].sort((a, b) => a.start - b.start);
}

const rustRegions = (text: string): Region[] =>
  together(items(text, true, RUST_TEST, RUST_ITEM), examples(text, RUST_FENCE, RUST_FENCE, "above"));

/** A function that is named like a test and asserts nothing, such as `test_connection`, is source. */
function pythonRegions(text: string): Region[] {
  let offset = 0;
  const blocks = text.split(/^(?=[^\s#)])/m).flatMap((block): Region[] => {
    const start = offset;
    offset += block.length;
    const key = /^(?:class \w+(?=\((?:\w+\.)?TestCase\))|def test_\w*(?=\(\)))/.exec(block)?.[0];
    return key && block.includes("assert") ? [{ key, start, end: start + block.trimEnd().length, movable: false }] : [];
  });
  return together(blocks, examples(text, /^\s*>>> /, /^\s*(?:"""|'{3}|$)/, "below"));
}

type Finder = [files: RegExp, find: (text: string) => Region[]];

const finders = once((): Finder[] => [
  [/\.rs$/, rustRegions],
  [/\.py$/, pythonRegions],
  [/\.zig$/, (text) => items(text, true, /^test\b/gm)],
  // The first finder of a file counts, so a plugin's comes last.
  ...allRunners()
    .toReversed()
    .flatMap(({ source }) => source?.inlineTests ?? [])
    .map(
      ({ files, start }): Finder => [regexOf(files), (text) => items(text, false, new RegExp(regexOf(start), "gm"))],
    ),
]);

export const holdsInlineTests = (name: string): boolean => finders().some(([pattern]) => pattern.test(name));

function regionsOf(name: string, text: string): Map<string, Region> {
  const counts = new Map<string, number>();
  const regions = finders().find(([pattern]) => pattern.test(name))?.[1](text) ?? [];
  return new Map(
    regions.map((region) => {
      counts.set(region.key, (counts.get(region.key) ?? 0) + 1);
      return [`${region.key} ${counts.get(region.key)}`, region];
    }),
  );
}

/** The tests in a source file, without the source. */
export const inlineTests = (name: string, text: string): string =>
  [...regionsOf(name, text).values()].map(({ start, end }) => text.slice(start, end)).join("\n");

/** The source of `body`, with the tests that `judge`, another version of the file, has. */
export function withInlineTests(name: string, body: string, judge: string): string {
  const wanted = regionsOf(name, judge);
  const textOf = (region: Region | undefined): string => (region ? judge.slice(region.start, region.end) : "");
  let [result, copied] = ["", 0];
  for (const [key, { start, end }] of regionsOf(name, body)) {
    result += body.slice(copied, start) + textOf(wanted.get(key));
    wanted.delete(key);
    copied = end;
  }
  const homeless = [...wanted.values()].filter(({ movable }) => movable).map((region) => `\n${textOf(region)}\n`);
  return result + body.slice(copied) + homeless.join("");
}
