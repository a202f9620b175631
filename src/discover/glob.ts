import picomatch from "picomatch";
import type { Folder } from "./folder.ts";

/** How far `**` goes, so that discovery costs the same in a repository of any size. */
const DEPTH_LIMIT = 5;
const FOLDER_LIMIT = 400;
const FOREIGN = /^(\.git|\.proofloop|node_modules|vendor|third[_-]party|\.?venv|target|dist|__pycache__)$/;

const matchers = new Map<string, (name: string) => boolean>();

function expandBraces(glob: string): string[] {
  const group = /\{([^{}]*)\}/.exec(glob);
  if (!group) return [glob];
  const [before, after] = [glob.slice(0, group.index), glob.slice(group.index + group[0].length)];
  return (group[1] ?? "").split(",").flatMap((choice) => expandBraces(before + choice + after));
}

function namesMatching(folder: Folder, path: string, segment: string): string[] {
  const listing = folder.list(path);
  if (!/[*?[(]/.test(segment)) return listing.has(segment) ? [segment] : [];
  const matches = matchers.get(segment) ?? picomatch(segment, { dot: true });
  matchers.set(segment, matches);
  return [...listing.keys()].filter((name) => !FOREIGN.test(name) && matches(name));
}

const below = (path: string, name: string): string => (path ? `${path}/${name}` : name);

function* nearestFirst(folder: Folder, start: string): Generator<string> {
  const queue = [{ path: start, depth: 0 }];
  for (const { path, depth } of queue) {
    yield path;
    for (const [name, type] of depth < DEPTH_LIMIT ? folder.list(path) : []) {
      if (queue.length >= FOLDER_LIMIT) break;
      if (type === "folder" && !FOREIGN.test(name)) queue.push({ path: below(path, name), depth: depth + 1 });
    }
  }
}

function* walk(
  folder: Folder,
  path: string,
  [segment = "*", ...rest]: string[],
  budget: { left: number },
): Generator<string> {
  if (budget.left-- <= 0) return;
  if (segment === "**") {
    for (const inner of nearestFirst(folder, path)) yield* walk(folder, inner, rest, budget);
    return;
  }
  const wantsFile = rest.length === 0;
  const names = namesMatching(folder, path, segment).filter(
    (name) => (folder.list(path).get(name) === "file") === wantsFile,
  );
  if (wantsFile) yield* names.map((name) => below(path, name));
  else for (const name of names) yield* walk(folder, below(path, name), rest, budget);
}

/** The files that match, lazily. Only the folders that the globs name are read. A glob with `!` excludes. */
export function* filesMatching(folder: Folder, globs: string[]): Generator<string> {
  const seen = new Set<string>();
  const excluded = globs.filter((glob) => glob.startsWith("!")).map((glob) => picomatch(glob.slice(1), { dot: true }));
  for (const glob of globs.filter((glob) => !glob.startsWith("!")).flatMap(expandBraces)) {
    const segments = glob.split("/").filter((segment) => segment !== "." && segment !== "");
    for (const file of walk(folder, "", segments, { left: 2 * FOLDER_LIMIT })) {
      if (!seen.has(file) && !excluded.some((matches) => matches(file))) yield file;
      seen.add(file);
    }
  }
}

export const firstMatching = (folder: Folder, globs: string[]): string | undefined =>
  filesMatching(folder, globs).next().value;
