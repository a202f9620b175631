// git keeps nothing of a file's permissions but its run bit, so those of the user's files are noted beside the trees.

import type { Stats } from "node:fs";
import { dirname, join, posix } from "node:path";
import { codeOf } from "../../system/errors.ts";
import { lstatOf, readTextIfPresent, writeWhole } from "../../system/files.ts";
import type { Permissions } from "../../system/permissions.ts";
import {
  HAS_MODES,
  makeFoldersAbove,
  newFolderPermissions,
  permissionsOf,
  privately,
  setPermissions,
} from "../../system/permissions.ts";

/** `paths`, and the folders above them. */
function withFolders(paths: Iterable<string>): Set<string> {
  const all = new Set<string>();
  for (let path of paths) for (; path !== "." && !all.has(path); path = posix.dirname(path)) all.add(path);
  return all;
}

/** Undefined for a link, and for what lies in a folder that the user cannot enter. */
function statsOf(file: string): Stats | undefined {
  try {
    const stats = lstatOf(file);
    return stats?.isSymbolicLink() ? undefined : stats;
  } catch (error) {
    if (codeOf(error) !== "EACCES") throw error;
    return undefined;
  }
}

/** `mode`, closed to the group and to others where `other` keeps them from reading. */
const noWiderThan = (mode: number, other: number): number =>
  mode & ~(other & 0o040 ? 0 : 0o070) & ~(other & 0o004 ? 0 : 0o007);

function withRunBit(mode: number, runs: boolean): number {
  if (runs === ((mode & 0o100) !== 0)) return mode;
  return runs ? mode | ((mode & 0o444) >> 2) : mode & ~0o111;
}

/** The modes and owners of the files below `root`, as the user had them. */
export class KeptPermissions {
  private readonly root: string;
  private readonly file: string;
  /** Only those that differ from what a new file gets. */
  private readonly noted: Map<string, Permissions>;
  private readonly fresh: Permissions;

  constructor(root: string, state: string) {
    [this.root, this.file] = [root, join(state, "permissions.json")];
    this.noted = new Map(JSON.parse(readTextIfPresent(this.file, 1e9) ?? "[]"));
    this.fresh = newFolderPermissions();
  }

  /** Takes `paths` as they are now for the user's. One that is missing keeps its note, since it may come back. */
  note(paths: Iterable<string>): void {
    if (!HAS_MODES) return;
    for (const path of withFolders(paths)) {
      const file = join(this.root, path);
      const stats = statsOf(file);
      if (stats && this.isPlain(stats)) this.noted.delete(file);
      else if (stats) this.noted.set(file, permissionsOf(stats));
    }
    writeWhole(this.file, JSON.stringify([...this.noted]));
  }

  /**
   * Has `write` make `paths` anew, and gives them and their folders the noted permissions. None becomes readable by
   * more people than it is now, or than its mode in `modes` allows.
   */
  rewrite(paths: string[], write: () => void, modes = new Map<string, number>()): void {
    if (!HAS_MODES) {
      write();
      return;
    }
    const files = new Map(paths.map((path) => [join(this.root, path), modes.get(path)]));
    for (const [file, mode] of files) files.set(file, mode ?? statsOf(file)?.mode);
    for (const file of files.keys())
      if (!files.has(dirname(file)) && this.hasRoomFor(file))
        makeFoldersAbove(file, (folder) => this.noted.get(folder));
    for (const path of withFolders(paths)) {
      const folder = join(this.root, path);
      const stats = this.noted.has(folder) && !files.has(folder) ? statsOf(folder) : undefined;
      if (stats?.isDirectory()) this.apply(folder, stats.mode);
    }
    privately(write);
    // A folder is opened only after its content has its permissions.
    for (const [file, mode] of [...files].reverse()) this.apply(file, mode);
  }

  /** False where a file or a link stands in the place of one of its folders. */
  private hasRoomFor(file: string): boolean {
    const folder = dirname(file);
    return folder === this.root || ((lstatOf(folder)?.isDirectory() ?? true) && this.hasRoomFor(folder));
  }

  private apply(file: string, limit = 0o777): void {
    const stats = statsOf(file);
    if (!stats) return;
    const { mode, uid, gid } = this.noted.get(file) ?? { ...permissionsOf(stats), mode: this.fresh.mode };
    setPermissions(file, { mode: noWiderThan(withRunBit(mode, (stats.mode & 0o100) !== 0), limit), uid, gid });
  }

  /** A private file is noted whatever the umask, which may be another in the next run. */
  private isPlain({ mode, uid, gid }: Stats): boolean {
    const { fresh } = this;
    const usual = withRunBit(fresh.mode, (mode & 0o100) !== 0);
    return (mode & 0o7777) === usual && (mode & 0o004) !== 0 && uid === fresh.uid && gid === fresh.gid;
  }
}
