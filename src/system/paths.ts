import { mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { isAbsolute, join, relative, sep } from "node:path";

/** Whether `path` lies inside `folder`, which does not lie inside itself. Links are not followed. */
export function isBelow(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== "" && !isAbsolute(way) && way.split(sep)[0] !== "..";
}

/** A new, empty folder, by its real path, which is the one that git and child processes report. */
export const temporaryFolder = (prefix: string): string => realpathSync(mkdtempSync(join(tmpdir(), prefix)));
