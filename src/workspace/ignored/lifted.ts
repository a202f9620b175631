import fs from "node:fs";
import { dirname, join, relative } from "node:path";
import { codeOf } from "../../system/errors.ts";
import { isFile, writeWhole } from "../../system/files.ts";
import { forgetCompiled } from "../trees/compiled.ts";
import type { IgnoredFiles, Written } from "./files.ts";

/** A rename where it can be, so that a program which has the file open keeps it. */
function move(from: string, to: string): void {
  fs.mkdirSync(dirname(to), { recursive: true });
  try {
    fs.renameSync(from, to);
  } catch (error) {
    if (codeOf(error) !== "EXDEV") throw error;
    fs.cpSync(from, to, { preserveTimestamps: true });
    fs.rmSync(from);
  }
}

/** Ignored files that are out of the workspace, with their originals in their place. Disposal brings them back. */
export class Lifted {
  private readonly root: string;
  private readonly originals: IgnoredFiles;
  private readonly home: string;
  /** It has one name, so that the run after a crash finds it. */
  private readonly folder: string;
  /** Each path, with the time of the original that stands in for it. */
  private readonly standIns = new Map<string, number | undefined>();

  constructor(root: string, vault: string, originals: IgnoredFiles) {
    this.root = root;
    this.originals = originals;
    this.home = join(vault, "ignored-work");
    this.folder = join(this.home, "lifted");
  }

  lift(files: Written[]): void {
    if (files.length > 0) fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    for (const { path, original } of files) {
      const file = join(this.root, path);
      // An earlier experiment may have removed it.
      if (!isFile(file)) continue;
      move(file, join(this.folder, path));
      this.standIns.set(path, undefined);
      if (!original) continue;
      writeWhole(file, fs.readFileSync(this.originals.copyOf(original)));
      fs.chmodSync(file, original.mode);
      // A build goes by this time to tell that the file is stale.
      fs.utimesSync(file, original.mtimeMs / 1000, original.mtimeMs / 1000);
      this.standIns.set(path, this.timeOf(path));
    }
    forgetCompiled(this.root, [...this.standIns.keys()]);
  }

  /** Whether something has written the file since it was lifted. */
  isRemade(path: string): boolean {
    const time = this.timeOf(path);
    return time !== undefined && time !== this.standIns.get(path);
  }

  putDown(files: Pick<Written, "path">[]): void {
    const paths = files.map(({ path }) => path).filter((path) => this.standIns.has(path));
    for (const path of paths) {
      const file = join(this.root, path);
      // Mostly a check wrote this, but a person may have saved it meanwhile.
      if (this.isRemade(path)) move(file, this.vacated(join("overwritten", path)));
      move(join(this.folder, path), file);
      this.standIns.delete(path);
    }
    forgetCompiled(this.root, paths);
    if (paths.length > 0 && this.standIns.size === 0) fs.rmSync(this.folder, { recursive: true, force: true });
  }

  holdsAny(): boolean {
    return this.standIns.size > 0;
  }

  /** Leaves the files in the vault for good, and returns their folder. */
  keep(name: string): string {
    const kept = join(this.home, name);
    fs.renameSync(this.folder, kept);
    this.standIns.clear();
    return kept;
  }

  /** Brings back what a crashed run had lifted. Says whether some must be kept, since newer files are in their place. */
  recover(): boolean {
    if (!fs.existsSync(this.folder)) return false;
    const paths = fs
      .readdirSync(this.folder, { recursive: true, withFileTypes: true })
      .flatMap((entry) => (entry.isFile() ? relative(this.folder, join(entry.parentPath, entry.name)) : []));
    const isFree = (file: string): boolean => !fs.existsSync(file) || this.originals.isCopied(file);
    const free = paths.filter((path) => isFree(join(this.root, path)));
    for (const path of free) move(join(this.folder, path), join(this.root, path));
    forgetCompiled(this.root, free);
    if (free.length === paths.length) fs.rmSync(this.folder, { recursive: true });
    return free.length < paths.length;
  }

  [Symbol.dispose](): void {
    this.putDown([...this.standIns.keys()].map((path) => ({ path })));
  }

  private vacated(path: string): string {
    fs.mkdirSync(join(this.home, "overwritten"), { recursive: true, mode: 0o700 });
    fs.rmSync(join(this.home, path), { recursive: true, force: true });
    return join(this.home, path);
  }

  private timeOf(path: string): number | undefined {
    return fs.lstatSync(join(this.root, path), { throwIfNoEntry: false })?.ctimeMs;
  }
}
