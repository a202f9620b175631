// Copies files side by side, as clones where the file system has them.
import { accessSync, constants, lstatSync, mkdirSync, readFileSync, readlinkSync, utimesSync } from "node:fs";
import { copyFile, writeFile } from "node:fs/promises";
import { dirname, isAbsolute, join, posix, resolve } from "node:path";
import { codeOf, isAbsence } from "../../system/errors.ts";
import { withSlashes } from "../../system/files.ts";
import { makeLink } from "../../system/paths.ts";
import type { OriginEntry } from "./origin.ts";
import type { Relocate } from "./relocate.ts";
import { relocatedBytes } from "./relocate.ts";

const AT_ONCE = 8;
/** A larger file is not searched for the checkout's path. */
const TEXT_LIMIT = 1_000_000;

export interface Destination {
  root: string;
  /** The user's checkout, which shared entries lead to. */
  checkout: string;
  /** Undefined for a copy that keeps every path as it is. */
  relocate?: Relocate;
  /** No copy gets a later time, so that tools which go by time build again from the tracked files. */
  latestMs?: number;
  signal?: AbortSignal;
  onCopied?(entry: OriginEntry): void;
}

function linkTarget(source: string, path: string, { checkout, relocate }: Destination): string {
  const target = readlinkSync(source);
  const full = resolve(checkout, dirname(path), target);
  const staysInside = !isAbsolute(target) && !posix.join(posix.dirname(path), withSlashes(target)).startsWith("..");
  return staysInside || !relocate ? target : relocate(full);
}

async function copyOneFile(source: string, file: string, entry: OriginEntry, to: Destination): Promise<void> {
  const mayName = to.relocate && entry.size <= TEXT_LIMIT && entry.namesCheckout !== false;
  const bytes = mayName ? readFileSync(source) : undefined;
  const rewritten = bytes?.includes(to.checkout) && to.relocate ? relocatedBytes(bytes, to.relocate) : undefined;
  if (bytes) entry.namesCheckout = rewritten !== undefined;
  if (rewritten) await writeFile(file, rewritten, { mode: entry.mode, flag: "wx" });
  else await copyFile(source, file, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
  // With its old time, a rewritten module would pass for the source of the compiled copy beside it.
  const time = Math.min(entry.mtimeMs, to.latestMs ?? entry.mtimeMs) / 1000 - (rewritten ? 2 : 0);
  utimesSync(file, time, time);
}

function isReadable(file: string): boolean {
  try {
    accessSync(file, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

/** Whether `folder` is a folder below `root` that no link leads to, once it has been made. */
function makeParent(root: string, folder: string, made: Map<string, boolean>): boolean {
  if (folder === ".") return true;
  if (!made.has(folder)) {
    const isInside = makeParent(root, posix.dirname(folder), made);
    const stats = isInside ? lstatSync(join(root, folder), { throwIfNoEntry: false }) : undefined;
    if (isInside && !stats) mkdirSync(join(root, folder));
    made.set(folder, isInside && (stats?.isDirectory() ?? true));
  }
  return made.get(folder) === true;
}

/** Copies `entries` from the folder `from`, and never over a file that is there. Says which it copied, and which it could not read. */
export async function copyEntries(
  from: string,
  entries: [string, OriginEntry][],
  to: Destination,
): Promise<{ copied: string[]; unreadable: string[] }> {
  const [copied, unreadable]: [string[], string[]] = [[], []];
  const made = new Map<string, boolean>();
  const waiting = entries.values();
  let failed = false;
  async function copyOne(path: string, entry: OriginEntry): Promise<void> {
    const [source, file] = [`${from}/${path}`, `${to.root}/${path}`];
    const isFolder = entry.kind === "folder" || entry.kind === "cache";
    if (!makeParent(to.root, isFolder ? path : posix.dirname(path), made)) return;
    try {
      if (entry.kind === "file") await copyOneFile(source, file, entry, to);
      else if (!isFolder)
        makeLink(entry.kind === "shared" ? join(to.checkout, path) : linkTarget(source, path, to), file);
    } catch (error) {
      // The tree has a file of that name.
      if (codeOf(error) === "EEXIST") return;
      if (isReadable(source)) throw error;
      if (!isAbsence(error)) unreadable.push(path);
      return;
    }
    copied.push(path);
    to.onCopied?.(entry);
  }
  async function work(): Promise<void> {
    for (let next = waiting.next(); !next.done && !failed; next = waiting.next()) {
      to.signal?.throwIfAborted();
      await copyOne(...next.value);
    }
  }
  const results = await Promise.allSettled(
    Array.from({ length: AT_ONCE }, () =>
      work().catch((error) => {
        failed = true;
        throw error;
      }),
    ),
  );
  for (const result of results) if (result.status === "rejected") throw result.reason;
  return { copied, unreadable };
}
