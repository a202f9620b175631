// The files that a copy needs beside its tree: those that the user's git ignores.

import type { Stats } from "node:fs";
import { lstatSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { isAbsence } from "../../system/errors.ts";
import { STATE_FOLDER } from "../../system/loop-paths.ts";

export interface OriginEntry {
  /** `shared` is a link to the checkout. A `cache` is a folder whose tool knows by itself what in it is out of date. */
  kind: "file" | "folder" | "link" | "shared" | "cache";
  /** Changes whenever the entry does. */
  stamp: string;
  size: number;
  mode: number;
  mtimeMs: number;
  ctimeMs: number;
  /** The cache that it lies in. */
  cache?: string;
  /** Whether it is a text that names the checkout, once that is known. */
  namesCheckout?: boolean;
}

export interface Origin {
  /** Where the files are. */
  root: string;
  /** Each folder comes before its content. */
  entries: Map<string, OriginEntry>;
  /** Those that lie in no other. */
  tops: string[];
  /** Sockets, pipes and folders that the user cannot read. */
  leftOut: string[];
}

export const stampOf = (stats: Stats): string =>
  stats.isDirectory() ? "folder" : `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;

/** Tools mark such a folder with this file. uv marks its environments too, whose content is not checked by anything. */
export const isCache = (names: string[]): boolean => names.includes("CACHEDIR.TAG") && !names.includes("pyvenv.cfg");

export interface OriginRules {
  isShared(path: string): boolean;
  isOmitted(path: string): boolean;
}

/** Walks the files and folders `tops` below `root`. */
export function listOrigin(root: string, tops: string[], { isShared, isOmitted }: OriginRules): Origin {
  const origin: Origin = { root, entries: new Map(), tops: [], leftOut: [] };
  function visit(path: string, cache: string | undefined): void {
    if (isOmitted(path) || basename(path) === STATE_FOLDER) return;
    try {
      const stats = lstatSync(`${root}/${path}`);
      const { size, mode, mtimeMs, ctimeMs } = stats;
      const add = (kind: OriginEntry["kind"]): void =>
        void origin.entries.set(path, {
          kind,
          stamp: kind === "shared" ? kind : stampOf(stats),
          size: kind === "file" ? size : 0,
          mode,
          mtimeMs,
          ctimeMs,
          cache,
        });
      if (isShared(path)) return void add("shared");
      if (stats.isFile() || stats.isSymbolicLink()) return void add(stats.isFile() ? "file" : "link");
      if (!stats.isDirectory()) return void origin.leftOut.push(path);
      const names = readdirSync(join(root, path));
      const opensCache = !cache && isCache(names);
      add(opensCache ? "cache" : "folder");
      for (const name of names) visit(`${path}/${name}`, opensCache ? path : cache);
    } catch (error) {
      if (!isAbsence(error)) origin.leftOut.push(path);
    }
  }
  // Python would trust its compiled copy of a tracked file that has the same size and the same time in whole seconds.
  for (const top of tops) if (basename(top) !== "__pycache__") visit(top, undefined);
  return { ...origin, tops: tops.filter((top) => origin.entries.has(top)) };
}
