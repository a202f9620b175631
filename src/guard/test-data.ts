// A data file outside the test folders may hold a test's cases, or be the product's own. Who names it tells which. Pure.
import { posix } from "node:path";
import { loads } from "./exits.ts";
import { codeLines } from "./test-text.ts";

/** A pinned file, or a check's command, that may name the data. */
export interface Reader {
  path: string;
  text: string;
}

export interface Readers {
  tests: Reader[];
  /** The checks' commands and settings. */
  settings: Reader[];
  product: Reader[];
  /** The paths of all of the product's code. */
  sources: string[];
}

const FOR_TESTS = /(?:^|[-_.])test(?:s|cases?|data|vectors?)?(?:[-_.]|$)/i;
const LIKE_CASES =
  /(?:^|[-_.])(?:cases|vectors|expect(?:ed|ations?|s)?|wanted|goldens?|fixtures?|scenarios)(?:[-_.]|$)/i;
const TABLE = /\.(?:json[l5c]?|ndjson|ya?ml|toml|[ct]sv|xml|txt|dat)$/i;
const OPENS =
  /\b(?:open|read_?(?:file\w*|text|bytes|lines|csv|json|all\w+)|require|import|include_\w+|File\.\w+)\b|\bdone\s*</i;

const wordsApart = (name: string): string => name.replace(/(\p{Ll})(\p{Lu})/gu, "$1_$2");
const isLikeCases = (name: string): boolean => FOR_TESTS.test(wordsApart(name)) || LIKE_CASES.test(wordsApart(name));

/** Whether its name allows it to be a test's data. Only then is it worth searching the tree for who reads it. */
export function mayBeTestData(path: string): boolean {
  const { base, name, dir } = posix.parse(path);
  return TABLE.test(base) || isLikeCases(name) || isLikeCases(posix.basename(dir));
}

/** What code may call the file: its name, and for what looks like cases also its name without the ending, or its folder's. */
export function namesFor(path: string): string[] {
  const { base, name, dir } = posix.parse(path);
  const folder = posix.basename(dir);
  return [
    base,
    ...(isLikeCases(name) ? [`/${name}"`, `/${name}'`] : []),
    ...(isLikeCases(folder) ? [`${folder}/`, `${folder}"`, `${folder}'`] : []),
  ];
}

function linesNaming({ text }: Reader, names: string[]): string[] {
  const holds = (line: string, name: string): boolean =>
    line
      .split(name)
      .slice(0, -1)
      .some((head) => name.startsWith("/") || !/[\w.-]$/.test(head));
  return codeLines(text).filter((line) => names.some((name) => holds(line, name)));
}

/** Whether the file at `path` holds inputs or expected values of a test. */
export function isTestData(path: string, { tests, settings, product, sources }: Readers): boolean {
  const { base, name, dir } = posix.parse(path);
  const names = namesFor(path);
  const namesIt = (reader: Reader): boolean => linesNaming(reader, names).length > 0;
  if (![...tests, ...settings].some(namesIt)) return false;
  // A script that generates such a file names it too.
  if (FOR_TESTS.test(wordsApart(name)) && tests.some(namesIt)) return true;
  // With no code to test, the data is what the check examines.
  if (product.some(namesIt) || sources.length === 0) return false;
  if (isLikeCases(name) || isLikeCases(posix.basename(dir))) return true;
  // Under any other name, a test must read it by itself and run the product on it. One that it hands over is the product's.
  return (
    TABLE.test(base) &&
    tests.some(
      (test) =>
        posix.dirname(test.path) === (dir || ".") &&
        linesNaming(test, names).some((line) => OPENS.test(line)) &&
        sources.some(
          (source) => loads(test.text, source) || (source.endsWith(".go") && posix.dirname(source) === (dir || ".")),
        ),
    )
  );
}
