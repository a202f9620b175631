import { posix } from "node:path";
import picomatch from "picomatch";

/** Matches paths against a runner's globs. One without a slash matches a name at any depth, and a folder covers its content. */
export function runnerMatcher(globs: string[], pathsAtAnyDepth = false): (path: string) => boolean {
  const tidy = globs.map((glob) => glob.replace(/^\.\//, "").replace(/\/$/, "/**"));
  const { names = [], paths = [] } = Object.groupBy(tidy, (glob) => (glob.includes("/") ? "paths" : "names"));
  const regex = (all: string[]): RegExp =>
    new RegExp(all.map((glob) => picomatch.makeRe(glob, { dot: true }).source).join("|") || "(?!)");
  const byName = regex(names);
  const byPath = regex(
    pathsAtAnyDepth ? paths.map((glob) => `**/${glob}`) : [...paths, ...tidy.map((glob) => `${glob}/**`)],
  );
  return (path) => byName.test(posix.basename(path)) || byPath.test(path);
}
