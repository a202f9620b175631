// What the tools do with files. Each returns words for the model, or throws them.

import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import { isInside } from "../support/paths.ts";
import { cut } from "./output.ts";

const SIZE_LIMIT = 20_000_000;

function bytesOf(file: string, path: string): Buffer {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw new Error(`There is no ${path}. Read its folder to see what is there.`);
  if (!stats.isFile()) throw new Error(`${path} is not a regular file.`);
  if (stats.size > SIZE_LIMIT) throw new Error(`${path} has ${stats.size} bytes, which is too many. Search it.`);
  return readFileSync(file);
}

const BYTE_ORDER_MARKS: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };

/** A folder's entries, or as many lines of a file as fit in `limit`, from the line `from`. */
export function read(directory: string, path: string, from: number, limit: number): string {
  const file = resolve(directory, path);
  if (statSync(file, { throwIfNoEntry: false })?.isDirectory()) {
    const entries = readdirSync(file, { withFileTypes: true }).filter(({ name }) => name !== ".git");
    const names = entries.map((entry) => entry.name + (entry.isDirectory() ? "/" : ""));
    return cut(names.sort().join("\n"), limit) || "[The folder is empty]";
  }
  const bytes = bytesOf(file, path);
  const encoding = BYTE_ORDER_MARKS[bytes.toString("hex", 0, 2)] ?? "utf-8";
  const text = new TextDecoder(encoding as "utf-8").decode(bytes);
  if (text.includes("\0")) throw new Error(`${path} is not text.`);
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  if (from > lines.length) throw new Error(`${path} has only ${lines.length} lines.`);
  let [end, size] = [from - 1, 0];
  do size += (lines[end++]?.length ?? 0) + 1;
  while (end < lines.length && size + (lines[end]?.length ?? 0) < limit);
  const shown = cut(lines.slice(from - 1, end).join("\n"), limit);
  const note = end < lines.length ? `\n[Cut after line ${end} of ${lines.length}. Read on from line ${end + 1}]` : "";
  return shown + note || "[The file is empty]";
}

/** Refuses a path that leaves the folder, by itself or through a link. */
function writable(directory: string, path: string): string {
  const file = resolve(directory, path);
  let known = file;
  while (!lstatSync(known, { throwIfNoEntry: false })) known = dirname(known);
  if (existsSync(known) && isInside(realpathSync(directory), realpathSync(known))) return file;
  throw new Error(`${path} lies outside the project's folder. Give a path from there, such as src/main.c.`);
}

export function write(directory: string, path: string, content: string): string {
  const file = writable(directory, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
  return `Wrote ${path}.`;
}

/** Works on bytes, so that the rest of the file keeps its encoding and its line ends. */
export function edit(directory: string, path: string, old: string, replacement: string): string {
  const file = writable(directory, path);
  const bytes = bytesOf(file, path);
  if (bytes.includes(0)) throw new Error(`${path} is not UTF-8 text. Change it with the shell.`);
  const withCrlf = (text: string): string => text.replace(/\r?\n/g, "\r\n");
  const isCrlf = bytes.includes("\r\n") && bytes.includes(withCrlf(old));
  const [before, after] = isCrlf ? [withCrlf(old), withCrlf(replacement)] : [old, replacement];
  const at = before ? bytes.indexOf(before) : -1;
  if (at < 0) throw new Error(`${path} does not hold that text. Read it, and copy \`old\` exactly.`);
  if (bytes.includes(before, at + 1))
    throw new Error(`${path} holds that text more than once. Add the lines around it.`);
  const rest = bytes.subarray(at + Buffer.byteLength(before));
  writeFileSync(file, Buffer.concat([bytes.subarray(0, at), Buffer.from(after), rest]));
  return `Edited ${path}.`;
}
