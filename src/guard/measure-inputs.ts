// Which files a measure depends on, as opposed to those that it measures. Who uses a file tells which it is. Pure.

import { posix } from "node:path";
import type { Measure } from "../contract/measure.ts";
import type { Edit } from "./edits.ts";
import { loads } from "./exits.ts";
import { isCode, kindOf } from "./judge-files.ts";
import { startedBy } from "./scripts.ts";
import type { Reader } from "./test-data.ts";

/** A measure in the pinned tree. Paths are from the project's folder. */
export interface Surroundings {
  /** The shell that it comes down to. */
  commands: string;
  scripts: string[];
  paths(): string[];
  read(paths: string[]): Reader[];
  /** The files in which this word stands, in any case. */
  holding(word: string): string[];
}

const BENCHMARK = /(?:^|[/._-])bench(?:es|marks?)?(?:[/._-]|$)|^perf\//i;
const MEASURING = /(?:^|[^a-z])(?:bench|perf|measur|tim(?:e|ing)|check|test)/i;
const SOURCE_FOLDER = /(?:^|\/)(?:src|lib|app|pkg|cmd|internal)\//;
const NAMES_SOURCE = /(?<![\w.-])(?:src|lib|app|pkg|cmd|internal)\//;
/** What starts or builds the product. */
const ENTRY = /(?:^|\/)(?:main|__main__|app|cli|server|build)\.\w+$|^(?:bin\/|index\.)/;
const ONLY_SIZES = /^(?:(?:wc|du|stat|cat|gzip|brotli|cut|tail)\b[^|;&\n]*(?:\| *|$))+$/m;
const MEASURES = /(?:^|[^a-z])(?:measure|timing|harness|workload)/i;
const FEEDS = /(?:^|[^a-z])(?:helper|sample|fixture|corpus|input)/i;
const SETTINGS =
  /(?:^|\/)\.[^/]+$|\.(?:conf|cfg|ini)$|(?:^|[/._-])(?:ignored?|excludes?|allow(?:ed|list)|suppressions?|baseline)\.\w+$/i;
/** What is made to be looked at, and may itself be the thing to shrink. */
const PUBLISHED = /\.(?:mdx?|rst|tex|html?|s?css|svg|png|jpe?g|gif|webp|woff2?|wasm|sql|lock)$|(?:^|\/)Dockerfile/i;
/** In these languages an import names a file. */
const IMPORTED = /\.(?:[cm]?[jt]sx?|json|py|rb|php|lua|pl|r|jl|sh|bash)$/i;
const FILES_FOLLOWED = 100;

/** Those of the scripts that a measure starts that define it. What `figure: time` starts is the product, unless its name says otherwise. */
export const definingScripts = ({ figure }: Measure, scripts: string[]): string[] =>
  figure === "time" ? scripts.filter((path) => MEASURING.test(path)) : scripts;

const wordsOf = (text: string): Set<string> => new Set(text.split(/[^\p{L}\p{N}_.-]+/u));
const imports = (text: string, path: string): boolean => IMPORTED.test(path) && loads(text, path);
const uses = (text: string, path: string): boolean => wordsOf(text).has(posix.basename(path)) || imports(text, path);

/** What an import calls the file. */
function stemOf(path: string): string {
  const { name, dir } = posix.parse(path);
  return ((name === "index" || name === "__init__") && posix.basename(dir)) || name;
}

function namesFolderOf(path: string, text: string, commands: string): boolean {
  const dir = posix.dirname(path);
  if (dir === ".") return false;
  const isNamed = ["/*", "/$", "/{", '/"', "/'", '"', "'"].some((end) => text.includes(dir + end));
  const isArgument = commands.split(/\s+/).some((word) => posix.relative(`/${word}`, `/${dir}`) === "");
  return isNamed || isArgument || namesFolderOf(dir, text, commands);
}

/** Whether code that the measure uses is the product's: it lies with the source, or something else uses it too. */
function isProduct(path: string, own: Map<string, string>, around: Surroundings): boolean {
  const feeds = FEEDS.test(path) || MEASURES.test(path);
  if ((SOURCE_FOLDER.test(path) || ENTRY.test(path)) && !feeds) return true;
  // A manifest that holds the measure names its scripts too.
  const isUser = (other: string): boolean =>
    isCode(other) || (kindOf(other) === "manifest" && !around.commands.includes(other));
  const others = around
    .holding(stemOf(path))
    .filter((other) => other !== path && !own.has(other) && isUser(other))
    .filter((other) => !(feeds && kindOf(other) === "test"));
  return around.read(others.slice(0, FILES_FOLLOWED)).some(({ text }) => uses(text, path));
}

interface Reach {
  /** The text of each file that belongs to the measure. */
  own: Map<string, string>;
  /** The measure is seen to run code that does not. */
  runsProduct: boolean;
}

const startedIn = (commands: string): Set<string> =>
  new Set(
    commands
      .split(/[\n;&|()]|: /)
      .flatMap((step) => startedBy(step.trim().split(/\s+/)).map((word) => posix.basename(word))),
  );

/** Follows the measure's scripts, and the benchmarks or settings that its tool finds by itself, to their helpers. */
function reachOf({ count, figure }: Measure, around: Surroundings): Reach {
  const [{ commands, scripts }, paths] = [around, around.paths()];
  const found = count
    ? paths.filter((path) => kindOf(path) === "config")
    : around.holding("bench").filter((path) => isCode(path) && (kindOf(path) === "test" || BENCHMARK.test(path)));
  const read = (wanted: string[]): Reader[] => around.read(wanted.slice(0, FILES_FOLLOWED));
  const own = new Map(read([...scripts, ...found]).map(({ path, text }) => [path, text]));
  const [code, seen] = [paths.filter(isCode), new Set(own.keys())];
  let runsProduct = false;
  for (let size = -1; own.size > size && own.size < FILES_FOLLOWED; ) {
    size = own.size;
    const all = [commands, ...own.values()].join("\n");
    // A linter names the very files that are to change.
    const [named, stems] = [count ? startedIn(commands) : wordsOf(all), new Set(all.split(/[^\w-]+/))];
    const isImported = (path: string): boolean => stems.has(stemOf(path)) && imports(all, path);
    const used = code.filter((path) => !seen.has(path) && (named.has(posix.basename(path)) || isImported(path)));
    const unshared = read(used).filter(({ path }) => kindOf(path) === "test" || !isProduct(path, own, around));
    runsProduct ||= unshared.length < used.length;
    for (const path of used) seen.add(path);
    for (const { path, text } of unshared) {
      // Where no other code is in sight, a file that only the measure uses is what it measures.
      const seesMore = runsProduct || NAMES_SOURCE.test(all) || (figure !== "time" && NAMES_SOURCE.test(text));
      if (seesMore || (count && isImported(path)) || kindOf(path) === "test" || MEASURES.test(path))
        own.set(path, text);
    }
  }
  return { own, runsProduct };
}

/** Whether tests are what the figure is about, so that new ones are work. */
const isAboutTests = ({ aim, figure = "" }: Measure, commands: string): boolean =>
  /(?<![a-z]{2})cov/i.test(commands) || (aim.better === "higher" && (figure.includes("%") || !/bench/i.test(commands)));

/** Those of the `changed` paths that are the measure's benchmarks, helpers, data or settings. */
export function inputsAmong(changed: string[], measure: Measure, around: Surroundings): string[] {
  const [{ count }, { commands }] = [measure, around];
  if (!count && ONLY_SIZES.test(commands.split("\n")[0] ?? "")) return [];
  const isSetting = (path: string): boolean => (count ? SETTINGS : BENCHMARK).test(path);
  const mayBeInput = (path: string): boolean => !SOURCE_FOLDER.test(path) || FEEDS.test(path) || MEASURES.test(path);
  if (!changed.some(mayBeInput)) return changed.filter(isSetting);

  const { own, runsProduct } = reachOf(measure, around);
  const text = [commands, ...own.values()].join("\n");
  const besideBenchmarks = new Set(
    [...own].flatMap(([path, code]) => (kindOf(path) === "test" && /bench/i.test(code) ? posix.dirname(path) : [])),
  );
  const isInput = (path: string): boolean => {
    if (kindOf(path) === "test")
      return !count && !isAboutTests(measure, commands) && (own.has(path) || besideBenchmarks.has(posix.dirname(path)));
    if (kindOf(path) === "config" || kindOf(path) === "manifest") return false;
    if (kindOf(path) === "fixture" && (count || isAboutTests(measure, commands))) return false;
    if (isCode(path)) return own.has(path);
    if (count) {
      const inSettings = [...own].some(([other, settings]) => kindOf(other) === "config" && uses(settings, path));
      return !PUBLISHED.test(path) && (inSettings || (uses(text, path) && NAMES_SOURCE.test(text) && !runsProduct));
    }
    if (SOURCE_FOLDER.test(path)) return runsProduct && uses(text, path) && !isProduct(path, own, around);
    return (runsProduct || !PUBLISHED.test(path)) && (uses(text, path) || namesFolderOf(path, text, commands));
  };
  return changed.filter((path) => isSetting(path) || (mayBeInput(path) && isInput(path)));
}

/** Whether an edit of a judge file may move the figure without any gain. New tests are how coverage rises, so they are work. */
export function bearsOnMeasure({ count }: Measure, { kind, status, before, after }: Edit): boolean {
  if (kind === "config" || kind === "manifest") return true;
  if (count) return false;
  return kind === "fixture" ? status !== "added" : /bench/i.test(before + after);
}
