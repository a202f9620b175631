import { isAbsolute, relative, resolve, sep } from "node:path";

/** A folder is inside itself. A relative `path` starts from the folder. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, resolve(folder, path));
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}
