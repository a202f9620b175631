// Source that ends the process well as soon as a test loads it. No baseline shows that if the test never loaded before. Pure.
import { posix } from "node:path";

const EXITS_AT_ONCE = /^(?:(?:process\.|sys\.|os\._)?exit(?:\(0?\)| 0)|raise SystemExit(?:\(0?\))?);?$/;
const LOADS = /\b(?:import|from|require|source)\b|^\s*\. /;

const exitsIn = (text: string): boolean => text.split("\n").some((line) => EXITS_AT_ONCE.test(line.trimEnd()));

export const gainsExit = (before: string, after: string): boolean => exitsIn(after) && !exitsIn(before);

/** Whether a test's text loads the source file at `path` into its own process. */
export function loads(test: string, path: string): boolean {
  const { name, dir } = posix.parse(path);
  const wanted = name === "index" || name === "__init__" ? posix.basename(dir) : name;
  return test.split("\n").some((line) => LOADS.test(line) && line.split(/[^\w-]+/).includes(wanted));
}
