// Finding and reading manifests. Pure.

import { posix } from "node:path";
import picomatch from "picomatch";
import type { FolderFiles } from "proofloop/sdk";
import { valueAt } from "./tables.ts";

export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

export const inFolder = (folder: string, name: string): string => (folder ? `${folder}/${name}` : name);

/** `folder` and those above it, the nearest first. */
export const upFrom = (folder: string): string[] => (folder ? [folder, ...upFrom(folderOf(folder))] : [""]);

/** The way from `folder` to `path`. */
export const wayTo = (folder: string, path: string): string => posix.relative(`/${folder}`, `/${path}`);

export const holdsAny = (files: FolderFiles, folder: string, names: string[]): boolean =>
  names.some((name) => files.exists(inFolder(folder, name)));

/** The nearest folder above `path` that holds `name`. */
export const nearestWith = (files: FolderFiles, path: string, name: string): string | undefined =>
  upFrom(folderOf(path)).find((folder) => files.exists(inFolder(folder, name)));

/** Whether `path` is called `name` and lies beside one of `manifests`. */
export const liesBeside = (files: FolderFiles, path: string, name: string, manifests: string[]): boolean =>
  posix.basename(path) === name && holdsAny(files, folderOf(path), manifests);

/** Whether the commit holds the file, and a fresh clone would have it. */
export const isCommitted = (files: FolderFiles, path: string): boolean =>
  files.exists(path) && !files.isIgnored?.(path);

/** A text that cannot be parsed is returned as it is: it declares nothing, and the tool will say what is wrong. */
export function parsed(parse: (text: string) => unknown, text = ""): unknown {
  try {
    return text.trim() ? parse(text.replace(/^\uFEFF/, "")) : {};
  } catch {
    return text;
  }
}

/** The values at the dotted `keys`, which spaces separate. A text that could not be parsed counts as a whole. */
export const valuesAt = (document: unknown, keys: string): unknown =>
  typeof document === "string" ? document : keys.split(/\s+/).map((key) => valueAt(document, key.split(".")));

export const stringsIn = (list: unknown): string[] =>
  Array.isArray(list) ? list.filter((item) => typeof item === "string") : [];

/** Whether the globs of the workspace in `root` take in `folder`. A glob that starts with `!` leaves folders out. */
export function isMemberOf(root: string, globs: string[], folder: string): boolean {
  const matches = (glob: string): boolean => picomatch.isMatch(wayTo(root, folder), posix.join(glob, "."));
  const excluded = globs.some((glob) => glob.startsWith("!") && matches(glob.slice(1)));
  return !excluded && globs.some((glob) => !glob.startsWith("!") && matches(glob));
}
