// A copy's ignored files. It notes how it left each one, so that it can undo what programs do without copying all again.

import { chmodSync, lstatSync, mkdirSync, readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { lstatOf, readTextIfPresent, writeWhole } from "../../system/files.ts";
import { once } from "../../system/once.ts";
import { removeAll } from "../../system/paths.ts";
import type { Destination } from "./copy-entries.ts";
import { copyEntries } from "./copy-entries.ts";
import type { Origin, OriginEntry, OriginRules } from "./origin.ts";
import { isCache, listOrigin, stampOf } from "./origin.ts";

interface Note {
  /** The stamp of the origin's entry that it was copied from. Absent for one that only an install made. */
  from?: string;
  /** Its own stamp. Absent for one that could not be read, or that an install removed. */
  stamp?: string;
  /** An install wrote or removed it, so the origin has no say. */
  installed?: true;
}

export interface IgnoredOptions extends Omit<Destination, "onCopied"> {
  /** A folder for the notes. */
  state: string;
  /** Keep a second copy of what installs write, so that it need not be installed again after a program has changed it. */
  backsUp?: boolean;
}

export interface Copied {
  files: number;
  bytes: number;
  leftOut: string[];
}

const NO_RULES: OriginRules = { isShared: () => false, isOmitted: () => false };

export class IgnoredFiles {
  private readonly options: IgnoredOptions;
  private readonly notes: Map<string, Note>;
  private readonly file: string;
  private readonly backup: string;

  constructor(options: IgnoredOptions) {
    this.options = options;
    [this.file, this.backup] = [join(options.state, "ignored.json"), join(options.state, "installed")];
    this.notes = new Map(JSON.parse(readTextIfPresent(this.file, 2e9) ?? "[]"));
  }

  /** Whether the file at `path` is one of the user's own. */
  isUsers(path: string): boolean {
    return this.notes.get(path)?.from !== undefined;
  }

  /** The entries of `origin` that have not been copied as they are now. */
  outdated(origin: Origin): [string, OriginEntry][] {
    const outdated: [string, OriginEntry][] = [];
    for (const [path, entry] of origin.entries)
      if (entry.cache ? !this.notes.has(entry.cache) : this.notes.get(path)?.from !== entry.stamp)
        outdated.push([path, entry]);
    return outdated;
  }

  hasInstalls(): boolean {
    return this.notes.values().some(({ installed }) => installed);
  }

  /** Whether the origin has changed since the files were copied. */
  isBehind(origin: Origin): boolean {
    return (
      this.outdated(origin).length > 0 ||
      this.notes.entries().some(([path, { from }]) => from && !origin.entries.has(path))
    );
  }

  /** The next `reset` undoes what installs did. */
  forgetInstalls(): void {
    for (const [path, { installed }] of this.notes) if (installed) this.notes.delete(path);
    this.save();
    removeAll(this.backup);
  }

  /**
   * Makes the `untracked` files those of `origin`, with what installs did to them. Undefined if something that an install
   * wrote has been changed and cannot be put back.
   */
  async reset(origin: Origin, untracked: string[], onCopied?: Destination["onCopied"]): Promise<Copied | undefined> {
    const { notes } = this;
    const outdated = new Map(this.outdated(origin).filter(([path]) => !notes.get(path)?.installed));
    const gone = [...notes].filter(
      ([path, { installed }]) => !installed && (!origin.entries.has(path) || outdated.has(path)),
    );
    for (const [path] of gone) notes.delete(path);

    const intact = new Set<string>();
    this.walk(untracked, (path, stamp) => {
      if (notes.get(path)?.stamp === stamp) intact.add(path);
      else removeAll(join(this.options.root, path));
      return intact.has(path);
    });
    // What the walk did not meet and is there all the same is tracked now, or a folder that holds tracked files.
    const lost = [...notes].filter(
      ([path, { stamp }]) => stamp && !intact.has(path) && !lstatOf(join(this.options.root, path)),
    );
    const installs = lost.flatMap(([path, { installed }]) => (installed ? path : []));
    if (installs.length > 0 && !(this.options.backsUp && (await this.restoreInstalls(installs)))) return undefined;

    const wanted = new Set(lost.flatMap(([path, { installed }]) => (installed ? [] : path)));
    const entries =
      wanted.size + outdated.size > 0
        ? [...origin.entries].filter(([path]) => wanted.has(path) || outdated.has(path))
        : [];
    const { copied, unreadable } = await copyEntries(origin.root, entries, { ...this.options, onCopied });
    for (const [path, { stamp, cache }] of entries) if (!cache) notes.set(path, { from: stamp });
    this.restamp(copied);
    if (entries.length + gone.length + installs.length > 0) this.save();
    const fresh = copied.flatMap((path) => outdated.get(path) ?? []).filter(({ kind }) => kind === "file");
    return { files: fresh.length, bytes: fresh.reduce((sum, { size }) => sum + size, 0), leftOut: unreadable };
  }

  /** Takes the `untracked` files as an install has left them. */
  async noteInstall(untracked: string[]): Promise<void> {
    const [seen, written] = [new Set<string>(), [] as string[]];
    this.walk(untracked, (path, stamp) => {
      const note = this.notes.get(path);
      seen.add(path);
      if (note?.stamp === stamp) return true;
      this.notes.set(path, { from: note?.from, stamp, installed: true });
      written.push(path);
      return true;
    });
    for (const [path, { from, stamp }] of this.notes)
      if (stamp && !seen.has(path) && !lstatOf(join(this.options.root, path)))
        this.notes.set(path, { from, installed: true });
    if (this.options.backsUp) await copyAsTheyAre(this.options.root, this.backup, written);
    this.save();
  }

  private async restoreInstalls(paths: string[]): Promise<boolean> {
    const copied = await copyAsTheyAre(this.backup, this.options.root, paths);
    this.restamp(copied);
    return copied.length === paths.length;
  }

  private restamp(paths: string[]): void {
    for (const path of paths) {
      const note = this.notes.get(path);
      if (note) note.stamp = stampOf(lstatSync(join(this.options.root, path)));
    }
  }

  /** Visits each entry, and goes into a folder if `visit` says so. A cache is left to its tool. */
  private walk(tops: string[], visit: (path: string, stamp: string) => boolean): void {
    const parents = once(() => foldersAbove(this.notes.keys()));
    const step = (path: string): void => {
      const file = `${this.options.root}/${path}`;
      const stats = lstatOf(file);
      if (!stats) return;
      const note = this.notes.get(path);
      if (!stats.isDirectory()) return void visit(path, stampOf(stats));
      if ((stats.mode & 0o700) !== 0o700) chmodSync(file, stats.mode | 0o700);
      const names = readdirSync(file);
      // A program must not save its changes from the reset by marking a folder of the user's as a cache.
      if (isCache(names) && !parents().has(path)) return void (note && visit(path, "folder"));
      // A folder that only leads to the user's files, such as the one around an ignored .env, has no note of its own.
      const leadsOn = !note && parents().has(path);
      if (leadsOn || visit(path, "folder")) for (const name of names) step(`${path}/${name}`);
    };

    for (const top of tops) step(top.replace(/\/$/, ""));
  }

  private save(): void {
    writeWhole(this.file, JSON.stringify([...this.notes]));
  }
}

function foldersAbove(paths: Iterable<string>): Set<string> {
  const folders = new Set<string>();
  for (const path of paths)
    for (let folder = posix.dirname(path); folder !== "." && !folders.has(folder); folder = posix.dirname(folder))
      folders.add(folder);
  return folders;
}

/** Copies just `paths`, and none of the content of the folders among them. */
async function copyAsTheyAre(from: string, to: string, paths: string[]): Promise<string[]> {
  const wanted = new Set(paths);
  const tops = paths.filter((path) => !wanted.has(posix.dirname(path)));
  const { entries } = listOrigin(from, tops, { ...NO_RULES, isOmitted: (path) => !wanted.has(path) });
  mkdirSync(to, { recursive: true });
  return (await copyEntries(from, [...entries], { root: to, checkout: from })).copied;
}
