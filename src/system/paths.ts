import {
  chmodSync,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { isFile } from "./files.ts";
import { WINDOWS } from "./runtime.ts";

/** Whether `path` lies inside `folder`, which does not lie inside itself. Links are not followed. */
export function isBelow(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== "" && !isAbsolute(way) && way.split(sep)[0] !== "..";
}

/** Makes `link` lead to `target`. Windows lets only some users make a symbolic link, and everyone a junction to a folder. */
export function makeLink(target: string, link: string): void {
  if (!WINDOWS) return void symlinkSync(target, link);
  const full = resolve(dirname(link), target);
  if (isFile(full)) copyFileSync(full, link);
  else symlinkSync(full, link, "junction");
}

/** Whether a link to a file costs nothing. */
export const LINKS_FILES: boolean = !WINDOWS;

function makeWritable(folder: string): void {
  chmodSync(folder, 0o700);
  for (const entry of readdirSync(folder, { withFileTypes: true }))
    if (entry.isDirectory()) makeWritable(join(folder, entry.name));
}

/** Removes a file or a folder, also where a tool has made the folders inside read-only, as Go does. */
export function removeAll(path: string): void {
  const remove = (): void => rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  try {
    remove();
  } catch (error) {
    if (!lstatSync(path).isDirectory()) throw error;
    makeWritable(path);
    remove();
  }
}

/**
 * A new, empty folder, by its real path, which is the one that git and child processes report. Only the native call
 * also gives the true letter case and expands Windows' short names.
 */
export const temporaryFolder = (prefix: string): string => realpathSync.native(mkdtempSync(join(tmpdir(), prefix)));

/** Removes a temporary folder if it can. On Windows a virus scanner may hold one of its files, which must fail no work. */
export function discardFolder(folder: string): void {
  try {
    removeAll(folder);
  } catch (error) {
    if (!WINDOWS) throw error;
  }
}

/** With links resolved, as far as the path exists. */
export function truePath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(truePath(dirname(path)), basename(path));
}
