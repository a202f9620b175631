// An import in a test that follows a module to its new place. Pure.
import { posix } from "node:path";

const LOADS = /\b(?:import|from|require|require_relative|source|include|mock|patch)\b|^\s*\.\s/;
const LONGEST_LINE = 500;
const NAME = /([\w@./~-]+)/;

/** A module's name in a pinned line, and the name in its place in the edited line. */
export interface Redirect {
  line: string;
  edited: string;
  from: string;
  to: string;
}

const frameOf = (line: string): string => line.replace(new RegExp(NAME, "g"), "\0");

/** The lines that load something, and that `after` has with exactly one name changed. */
export function redirectsIn(before: string, after: string): Redirect[] {
  const [old, now] = [before, after].map((text) => new Set(text.split("\n")));
  const onlyIn = (own?: Set<string>, other?: Set<string>): string[] =>
    [...(own ?? [])].filter((line) => !other?.has(line) && line.length < LONGEST_LINE && LOADS.test(line)).slice(0, 50);
  const added = onlyIn(now, old);
  return onlyIn(old, now).flatMap((line) =>
    added.flatMap((edited) => {
      const [parts, others] = [line.split(NAME), edited.split(NAME)];
      const [at = 0, ...more] = [...parts.keys()].filter((index) => parts[index] !== others[index]);
      const alike = more.length === 0 && frameOf(line) === frameOf(edited);
      return alike ? { line, edited, from: parts[at] ?? "", to: others[at] ?? "" } : [];
    }),
  );
}

const stemOf = (path: string): string => path.replace(/\.\w+$/, "").replace(/\/(?:index|__init__)$/, "");

/** Under another top-level name, Python might find a library's module ahead of the project's. */
export const staysInPackage = (test: string, { from, to }: Redirect): boolean =>
  !test.endsWith(".py") || (from.includes(".") && from.split(".")[0] === to.split(".")[0]);

/** Tells which files `name` may stand for, in the test at `test` of the project at `prefix`. */
export function namedBy(name: string, test: string, prefix: string): (path: string) => boolean {
  if (test.endsWith(".py")) {
    const module = `/${name.replace(/^\.+/, "").replaceAll(".", "/")}`;
    return (path) => path.endsWith(".py") && `/${stemOf(path)}`.endsWith(module);
  }
  // Any other name may be an installed package's.
  if (!/^\.\.?\//.test(name)) return () => false;
  const folders = [posix.dirname(test), ...(/\.(?:ba)?sh$|\.bats$/.test(test) ? [prefix] : [])];
  const files = folders.map((folder) => posix.join(folder, name));
  const stems = new Set([...files, ...files.map(stemOf)]);
  return (path) => stems.has(stemOf(path));
}
