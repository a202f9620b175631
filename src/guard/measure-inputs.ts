// Which files a measure depends on, as opposed to those that it measures. Pure.

import { posix } from "node:path";
import type { Measure } from "../contract/measure.ts";
import type { Edit } from "./edits.ts";
import { isCode } from "./judge-files.ts";

const BENCHMARK = /(?:^|[/._-])bench(?:es|marks?)?(?:[/._-]|$)|^perf\//i;
const MEASURING = /(?:^|[^a-z])(?:bench|perf|measur|tim(?:e|ing)|check|test)/i;
const SOURCE_FOLDER = /(?:^|\/)(?:src|lib|app|pkg|cmd|internal)\//;
const SIZES_ITS_FILES = /^(?:wc|du|stat|cat|gzip) /;
/** Code that helps to measure. A build script makes the product. */
const HELPER = /^(?:scripts|tools)\/(?!build)|(?:^|[^a-z])(?:measure|timing|harness|workload)/i;
/** What is made to be looked at, and may itself be the thing to shrink. */
const PUBLISHED = /\.(?:mdx?|rst|tex|html?|s?css|svg|png|jpe?g|gif|webp|woff2?|wasm|sql|lock)$|(?:^|\/)Dockerfile/i;

/** Those of the scripts that a measure starts that define it. What `figure: time` starts is the product, unless its name says otherwise. */
export const definingScripts = ({ figure }: Measure, scripts: string[]): string[] =>
  figure === "time" ? scripts.filter((path) => MEASURING.test(path)) : scripts;

/** Whether the file at `path`, from the project's folder, is a benchmark or data that the measure's own `text` names. */
export function isMeasureInput({ count }: Measure, text: string, path: string): boolean {
  // A linter, or `wc`, names and reads the very files that are to change.
  if (count || SIZES_ITS_FILES.test(text)) return false;
  if (BENCHMARK.test(path)) return true;
  if (SOURCE_FOLDER.test(path) || PUBLISHED.test(path) || (isCode(path) && !HELPER.test(path))) return false;
  const words = new Set(text.split(/[^\p{L}\p{N}_.-]+/u));
  const { base, dir } = posix.parse(path);
  return words.has(base) || (dir !== "" && [`${dir}/*`, `${dir}"`, `${dir}'`].some((folder) => text.includes(folder)));
}

/** Whether an edit of a judge file may move the figure without any gain. New tests are how coverage rises, so they are work. */
export function bearsOnMeasure({ count }: Measure, { kind, status, before, after }: Edit): boolean {
  if (kind === "config" || kind === "manifest") return true;
  if (count) return false;
  return kind === "fixture" ? status !== "added" : /bench/i.test(before + after);
}
