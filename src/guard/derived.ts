// Whether an ignored file may follow from a change to the tree, as a build's output does. Pure.
import { posix } from "node:path";
import { isEnvFile } from "../system/secrets.ts";
import { isCode, kindOf } from "./judge-files.ts";
import { codeLines } from "./test-text.ts";

export interface Rewritten {
  path: string;
  /** Undefined for a new file. */
  before?: string;
  after: string;
}

const BUILT =
  /(?:^|\/)(?:[._]{0,2}(?:dist|build|out|output|target|gen|generated|compiled)s?(?:[-_][^/]*)?|lib|bin|obj|esm?|cjs|public|_?site|artifacts|reports|results|\.(?:next|nuxt|svelte-kit))\/|[._](?:g|gen|generated|min|pb|pb2)\.\w+$/;
const DATABASE = /(?:^|[/._-])(?:db|databases?)(?:$|[/._-])/;
const GENERATED = /generated|do not (?:edit|modify)/i;
const HEADER_LENGTH = 500;
const PROSE = /\.(?:md|rst|adoc)$/i;

const linesOf = (text = ""): string[] => text.split("\n").flatMap((line) => line.trim() || []);

function onlyIn(text: string | undefined, other: string | undefined): string[] {
  const known = new Set(linesOf(other));
  return linesOf(text).filter((line) => !known.has(line));
}

const stemOf = (path: string): string => path.replace(/\.\w+$/, "");

/** Comments, tests and prose make no difference to the code that is built. */
function bearsOnCode({ path, before, after }: Rewritten): boolean {
  if (kindOf(path) === "test" || PROSE.test(path)) return false;
  return !isCode(path) || codeLines(before ?? "").join("\n") !== codeLines(after).join("\n");
}

/** Tells the files that a build, a generator or a migration may have made from `work`, and those that only set it up. */
export function followsFrom(work: Rewritten[]): (file: Rewritten) => boolean {
  const added = new Set(work.flatMap(({ before, after }) => onlyIn(after, before)));
  const [addedText, changesCode] = [[...added].join("\n"), work.some(bearsOnCode)];
  const stems = new Set(work.map(({ path }) => stemOf(path)));
  return ({ path, before, after }) => {
    const gained = onlyIn(after, before);
    if (2 * gained.filter((line) => added.has(line)).length > gained.length) return true;
    if (isCode(path) ? !changesCode : work.length === 0) return false;
    if (GENERATED.test(after.slice(0, HEADER_LENGTH)) || stems.has(stemOf(path))) return true;
    if (isEnvFile(posix.basename(path)) || (DATABASE.test(path) && !isCode(path))) return true;
    // Code that the work newly loads, and that nothing else marks as built, is a part of the work.
    const loaded = before === undefined && isCode(path) && addedText.includes(path.split("/").slice(-2).join("/"));
    const hasSource = [...stems].some((stem) => posix.basename(stem) === posix.basename(stemOf(path)));
    return BUILT.test(path) && (!loaded || hasSource);
  };
}
