// The folders that loops have made on this machine, for a person who wants to see or remove them.

import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { entriesIn, lstatOf } from "../system/files.ts";
import type { Owner } from "./copies/location.ts";
import { copiesFolders, ownerOf } from "./copies/location.ts";
import { isRunning } from "./run-lock.ts";

export interface FoldersInUse {
  /** The folder that holds them. */
  home: string;
  project: string;
  name: string;
  bytes: number;
  running: boolean;
  /** Each copy, by what it is for. */
  folders: { name: string; path: string; bytes: number }[];
}

function bytesIn(path: string): number {
  const stats = lstatOf(path);
  const own = stats ? stats.blocks * 512 || stats.size : 0;
  return stats?.isDirectory() ? entriesIn(path).reduce((sum, entry) => sum + bytesIn(entry), own) : own;
}

/** The copy lies below the links to its neighbours. */
function rootIn(folder: string): string {
  const inner = readdirSync(folder, { withFileTypes: true }).find((entry) => entry.isDirectory());
  return existsSync(join(folder, ".git")) || !inner ? folder : rootIn(join(folder, inner.name));
}

const isInUse = ({ vault }: Owner): boolean => existsSync(vault) && isRunning({ vault });

export function describeFolders(home: string): FoldersInUse[] {
  const owner = ownerOf(home);
  if (!owner) return [];
  const sizes = new Map(entriesIn(home).map((entry) => [basename(entry), bytesIn(entry)]));
  const folders = [...sizes]
    .filter(([name]) => /^(?:workspace|proof|scratch|originals|lane-\d+)$/.test(name))
    .map(([name, bytes]) => ({
      name,
      bytes,
      path: name === "originals" ? join(home, name) : rootIn(join(home, name)),
    }));
  const bytes = [...sizes.values()].reduce((sum, size) => sum + size, 0);
  return [{ home, project: owner.project, name: owner.name, bytes, running: isInUse(owner), folders }];
}

export const allHomes = (): string[] => copiesFolders().flatMap(entriesIn);
