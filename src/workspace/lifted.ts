import fs from "node:fs";
import { dirname, join } from "node:path";
import { codeOf } from "../system/errors.ts";
import { forgetCompiled } from "./compiled.ts";
import type { IgnoredFiles, Written } from "./ignored-files.ts";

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
  readonly folder: string;
  private readonly root: string;
  /** Each path, with the time of the original that stands in for it. */
  private readonly standIns = new Map<string, number | undefined>();

  constructor(root: string, folder: string) {
    this.root = root;
    this.folder = folder;
  }

  get paths(): string[] {
    return [...this.standIns.keys()];
  }

  lift(files: Written[], originals: IgnoredFiles): void {
    if (files.length > 0) fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    for (const { path, original } of files) {
      const file = join(this.root, path);
      move(file, join(this.folder, path));
      this.standIns.set(path, undefined);
      if (!original) continue;
      fs.writeFileSync(file, fs.readFileSync(originals.copyOf(original)), { mode: original.mode });
      // A build goes by this time to tell that the file is stale.
      fs.utimesSync(file, original.mtimeMs / 1000, original.mtimeMs / 1000);
      this.standIns.set(path, this.timeOf(path));
    }
    forgetCompiled(this.root, this.paths);
  }

  /** Whether something has written the file since it was lifted. */
  isRemade(path: string): boolean {
    const time = this.timeOf(path);
    return time !== undefined && time !== this.standIns.get(path);
  }

  putDown(paths: string[]): void {
    for (const path of paths) {
      move(join(this.folder, path), join(this.root, path));
      this.standIns.delete(path);
    }
    forgetCompiled(this.root, paths);
    if (paths.length > 0 && this.standIns.size === 0) fs.rmSync(this.folder, { recursive: true, force: true });
  }

  /** Leaves the files in the folder for good. */
  keep(): void {
    this.standIns.clear();
  }

  [Symbol.dispose](): void {
    this.putDown(this.paths);
  }

  private timeOf(path: string): number | undefined {
    return fs.lstatSync(join(this.root, path), { throwIfNoEntry: false })?.ctimeMs;
  }
}
