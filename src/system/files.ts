import { isUtf8 } from "node:buffer";
import type { Stats } from "node:fs";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { codeOf, isAbsence, Refusal } from "./errors.ts";
import { WINDOWS } from "./runtime.ts";

/** UTF-8 as people save it: a byte order mark is dropped and line ends become `\n`. */
export const decodeText = (bytes: Uint8Array): string => new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n");

function readBytes(file: string, limit: number): Buffer {
  const stats = statSync(file);
  if (!stats.isFile()) throw new Refusal(`${file} is not a regular file.`);
  if (stats.size > limit) throw new Refusal(`${file} has ${stats.size} bytes, and the limit is ${limit}.`);
  return readFileSync(file);
}

/** A text file's content. One larger than `limit` bytes is refused unread. */
export const readText = (file: string, limit = 8_000_000): string => decodeText(readBytes(file, limit));

/** The same for a file whose every word counts. One in another encoding is refused, as `shownAs` with the line. */
export function readUtf8(file: string, limit: number, shownAs = file): string {
  const bytes = readBytes(file, limit);
  const text = decodeText(bytes);
  if (isUtf8(bytes)) return text;
  const line = text.slice(0, text.indexOf("\uFFFD")).split("\n").length;
  throw new Refusal(
    `${shownAs}:${line}: This is not UTF-8 text; it may be in a Windows code page or UTF-16.`,
    "Save it as UTF-8.",
  );
}

/** Undefined if there is no such file. Any other failure is thrown, so that unreadable never passes for absent. */
export function readTextIfPresent(file: string, limit?: number): string | undefined {
  try {
    return readText(file, limit);
  } catch (error) {
    if (isAbsence(error)) return undefined;
    throw error;
  }
}

/** Replaces `file` in one step, so that no reader sees half of it. */
export function writeWhole(file: string, content: string | Uint8Array): void {
  mkdirSync(dirname(file), { recursive: true });
  const draft = resolve(`${file}.${process.pid}.tmp`);
  writeFileSync(draft, content);
  try {
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    // Windows lets a file that is open elsewhere be written, but not replaced.
    if (!WINDOWS || codeOf(error) !== "EPERM") throw error;
    writeFileSync(file, content);
  }
}

/** The nearest folder, `start` or one above it, that holds `name`. */
export function findUp(name: string, start: string): string | undefined {
  for (let folder = start; ; folder = dirname(folder)) {
    if (existsSync(join(folder, name))) return folder;
    if (dirname(folder) === folder) return undefined;
  }
}

export const withSlashes = (path: string): string => path.split(sep).join("/");

/** Whether `folder` has a file of just this name, also where file names ignore letter case. */
export const hasFileNamed = (folder: string, name: string): boolean =>
  isFile(join(folder, name)) && readdirSync(folder).includes(name);

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The paths of a folder's entries. None if there is no such folder. */
export const entriesIn = (folder: string): string[] =>
  existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];

/** Undefined if there is nothing at `file`, also where a part of its path is no folder. */
export function lstatOf(file: string): Stats | undefined {
  try {
    return lstatSync(file, { throwIfNoEntry: false });
  } catch (error) {
    if (isAbsence(error)) return undefined;
    throw error;
  }
}
