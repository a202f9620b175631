import { posix } from "node:path";
import picomatch from "picomatch";

/** Matches paths from the top of the repository against a contract's globs. A folder's name covers its content. */
export function matcher(globs: string[], prefix: string): (path: string) => boolean {
  const names = globs.map((glob) => glob.replace(/^\.?\//, "").replace(/\/$/, "")).filter(Boolean);
  if (names.length === 0) return () => false;
  const matches = picomatch(
    names.flatMap((name) => [name, `${name}/**`]),
    { dot: true },
  );
  return (path) => matches(posix.relative(`/${prefix}`, `/${path}`));
}

/** As in a runner's `judgeFiles`, a pattern for a name, such as `*.case`, matches at any depth. */
export const pinnedGlobs = (pin: string[]): string[] =>
  pin.map((glob) => (glob.includes("*") && !glob.includes("/") ? `**/${glob}` : glob));
