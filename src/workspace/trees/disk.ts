import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Git } from "../../system/git.ts";
import { nulSeparated } from "../../system/git.ts";
import { jobsEnded } from "../../system/processes/supervise.ts";
import { blobsIn } from "./blobs.ts";
import { forgetCompiled } from "./compiled.ts";
import type { KeptPermissions } from "./kept-permissions.ts";
import { ignoreFlags, liesUnder, type ScanRules, scan, untrackedIn } from "./scan.ts";
import type { Trees } from "./trees.ts";
import { indexInfo } from "./trees.ts";
import { Unreadable } from "./unreadable.ts";

export interface DiskOptions extends ScanRules {
  /** A folder for its index. */
  state: string;
  /** Paths whose changes never count. */
  unseen?: string[];
  /** The tracked paths that a sparse checkout leaves out. */
  absent?: string[];
  /** For the user's own folder, whose files keep their mode and owner. */
  permissions?: KeptPermissions;
}

/** The content of a folder as git trees. It has an index of its own, so that nothing done to the repository's hides a change. */
export class Disk {
  readonly unreadable: Unreadable;
  readonly indexFile: string;
  readonly git: Git;
  /** The nested repositories of the last snapshot, whose content is their own. Each ends in a slash. */
  repositories: string[] = [];
  private readonly trees: Trees;
  private readonly options: DiskOptions;
  private readonly unseen: Set<string>;
  /** The tree that the index holds. */
  private indexed: string | undefined;
  /** How many programs had ended when the files were last scanned. */
  private scannedAt: number | undefined;
  private others: string[] | undefined;

  constructor(git: Git, trees: Trees, options: DiskOptions) {
    this.indexFile = join(options.state, "index");
    this.git = git.with({ GIT_INDEX_FILE: this.indexFile, GIT_INDEX_VERSION: "4" });
    this.trees = trees;
    this.options = options;
    this.unreadable = new Unreadable(this.git, options.state);
    this.unseen = new Set(options.unseen);
  }

  /** Makes `tree` the measure of what is tracked. Touches no file. */
  track(tree: string): void {
    this.read(tree);
    // Entries without file times would be read again by every snapshot.
    this.git.attempt(["update-index", "-q", "--refresh"]);
  }

  /** Writes all of `tree` into a folder that is empty. */
  fill(tree: string): void {
    this.read(tree);
    this.git.run(["checkout-index", "--all", "--force", "-u"]);
    [this.indexed, this.scannedAt, this.others] = [tree, jobsEnded(), []];
  }

  /** The tree of what is on disk now. */
  async snapshot(): Promise<string> {
    const jobs = jobsEnded();
    const found = await scan(this.git, ignoreFlags(this.options.state), this.options);
    const paths = found.paths.filter((path) => !this.unseen.has(path));
    this.unreadable.notice(paths);
    [this.repositories, this.scannedAt, this.others] = [found.repositories, jobs, found.untracked];
    return this.include(paths);
  }

  /** The last snapshot, or a new one if any program has run since. For a caller that has written no file itself. */
  async latest(): Promise<string> {
    return this.indexed && this.scannedAt === jobsEnded() ? this.indexed : this.snapshot();
  }

  /** The files that differ from the last snapshot. Unlike a new one, this puts none of them into git. */
  async touched(): Promise<string[]> {
    return (await scan(this.git, ignoreFlags(this.options.state), this.options)).paths;
  }

  /** Turns the files back into the last snapshot, and keeps nothing of them. */
  async revert(): Promise<void> {
    const done = new Set<string>();
    // What a new ignore rule hid shows once that rule has gone.
    for (let paths = await this.touched(); paths.some((path) => !done.has(path)); paths = await this.touched()) {
      for (const path of paths) this.remove(path);
      const tracked = this.indexed ? [...blobsIn(this.git, this.indexed, paths).keys()] : [];
      if (tracked.length > 0) this.write(tracked);
      for (const path of paths) done.add(path);
      forgetCompiled(this.git.cwd, paths);
    }
    [this.scannedAt, this.others] = [undefined, undefined];
  }

  /** The last snapshot with `paths` as they are on disk, though they be ignored. */
  include(paths: string[]): string {
    if (paths.length > 0)
      this.git.run(["update-index", "-z", "--add", "--remove", "--replace", "--stdin"], { input: nulSeparated(paths) });
    if (paths.length > 0 || !this.indexed) this.indexed = this.git.run(["write-tree"]);
    this.noteTracked(paths);
    return this.indexed;
  }

  /** What lay on disk at the last snapshot and is not tracked now. A folder stands for its content, and ends in a slash. */
  async untracked(): Promise<string[]> {
    this.others ??= await untrackedIn(this.git);
    return this.others;
  }

  /** Takes the tracked files to be as the last snapshot had them, which saves asking for each one's time. The next snapshot sees any that is not. */
  trustTracked(): void {
    if (this.indexed && this.scannedAt !== jobsEnded()) [this.scannedAt, this.others] = [jobsEnded(), undefined];
  }

  /** For a caller that has written untracked files itself. */
  forgetUntracked(): void {
    this.others = undefined;
  }

  /** Those of `paths` that `tree` does not have. */
  unseenAmong(tree: string, paths: string[]): Set<string> {
    const held = blobsIn(this.git, tree, paths);
    return new Set(paths.filter((path) => !held.has(path) && !this.unseen.has(path)));
  }

  /** Turns the files on disk, which hold the last snapshot `from`, into `to`. The caller has saved `from`. */
  checkOut(from: string, to: string): void {
    if (from === to) return;
    const all = this.trees.changes(from, to);
    const changes = all.filter(({ path }) => !this.unseen.has(path));
    forgetCompiled(
      this.git.cwd,
      changes.map(({ path }) => path),
    );
    for (const { path, status } of changes) if (status === "deleted") this.remove(path);
    this.git.run(["update-index", "-z", "--index-info"], { input: indexInfo(all) });
    const written = changes.filter(({ status }) => status !== "deleted").map(({ path }) => path);
    if (written.length > 0) this.write(written);
    this.indexed = to;
    this.noteTracked(written);
  }

  private write(paths: string[]): void {
    const { permissions } = this.options;
    const write = (): void =>
      void this.git.run(["checkout-index", "-z", "--force", "-u", "--stdin"], { input: nulSeparated(paths) });
    if (permissions) permissions.rewrite(paths, write);
    else write();
  }

  private read(tree: string): void {
    mkdirSync(this.options.state, { recursive: true });
    rmSync(`${this.indexFile}.lock`, { force: true });
    this.git.run(["-c", "index.sparse=false", "read-tree", "--reset", "--no-sparse-checkout", tree]);
    const absent = this.options.absent?.length ? [...blobsIn(this.git, tree, this.options.absent).keys()] : [];
    if (absent.length > 0)
      this.git.run(["update-index", "-z", "--skip-worktree", "--stdin"], { input: nulSeparated(absent) });
    [this.indexed, this.scannedAt, this.others] = [undefined, undefined, undefined];
  }

  private noteTracked(paths: string[]): void {
    if (paths.length === 0 || !this.others) return;
    const [tracked, listed] = [new Set(paths), new Set(this.others)];
    const splitsFolder = paths.some(
      (path) =>
        listed.has(`${path}/`) || liesUnder(path, { has: (folder) => listed.has(`${folder}/`) || listed.has(folder) }),
    );
    this.others = splitsFolder ? undefined : this.others.filter((path) => !tracked.has(path));
  }

  private remove(path: string): void {
    const file = join(this.git.cwd, path);
    if (existsSync(join(file, ".git"))) return;
    rmSync(file, { force: true, recursive: true });
    const isEmpty = (folder: string): boolean => existsSync(folder) && readdirSync(folder).length === 0;
    for (let folder = dirname(file); folder !== this.git.cwd && isEmpty(folder); folder = dirname(folder))
      rmdirSync(folder);
  }
}
