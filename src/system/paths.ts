import { copyFileSync, mkdtempSync, realpathSync, rmSync, statSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { isAbsolute, join, relative, sep } from "node:path";
import { WINDOWS } from "./runtime.ts";

/** Whether `path` lies inside `folder`, which does not lie inside itself. Links are not followed. */
export function isBelow(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== "" && !isAbsolute(way) && way.split(sep)[0] !== "..";
}

/** Windows lets only some users link to a file, so a file is copied there. */
export function linkTo(source: string, link: string): void {
  if (WINDOWS && statSync(source).isFile()) copyFileSync(source, link);
  else symlinkSync(source, link, "junction");
}

/**
 * A new, empty folder, by its real path, which is the one that git and child processes report. Only the native call
 * also gives the true letter case and expands Windows' short names.
 */
export const temporaryFolder = (prefix: string): string => realpathSync.native(mkdtempSync(join(tmpdir(), prefix)));

/** Removes a temporary folder if it can. On Windows a virus scanner may hold one of its files, which must fail no work. */
export function discardFolder(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  } catch (error) {
    if (!WINDOWS) throw error;
  }
}
