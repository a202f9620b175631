import { existsSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeWhole } from "../../system/files.ts";
import { type Git, nulSeparated } from "../../system/git.ts";
import { jobsEnded } from "../../system/processes/supervise.ts";
import { innerRules, outerRules } from "../ignored/rules.ts";
import { ignoredBy, ignoredLater, Spared } from "../ignored/spared.ts";
import { blobsIn } from "./blobs.ts";
import { forgetCompiled } from "./compiled.ts";
import { type Scan, scan, scanAbreast } from "./scan.ts";
import { indexInfo, Trees } from "./trees.ts";
import { Unreadable } from "./unreadable.ts";

type Meet = (repositories: string[]) => void;

/**
 * The content of a folder as git trees. It works through an index and a set of ignore rules of its own, so that nothing
 * done to the repository's index or rules hides a change.
 */
export class Disk {
  readonly trees: Trees;
  readonly unreadable: Unreadable;
  private readonly git: Git;
  private readonly index: string;
  private readonly rules: string;
  /** Paths whose changes never count. */
  private readonly unseen: Set<string>;
  private readonly spared: Spared;
  /** The nested repositories that snapshots have met. */
  private readonly repositories = new Set<string>();
  private outer: string[] | undefined;
  /** The tree that the index holds. */
  private indexed: string | undefined;
  /** How many programs had ended when the files were last scanned under the present rules. */
  private scannedAt: number | undefined;
  private leftOut: string[] | undefined;

  constructor(git: Git, scratch: string, unseen: string[]) {
    this.index = join(scratch, "index");
    this.rules = join(scratch, "ignore-rules");
    this.git = git.with({ GIT_INDEX_FILE: this.index, GIT_INDEX_VERSION: "4" });
    this.trees = new Trees(this.git, `${this.index}-draft`);
    this.unreadable = new Unreadable(this.git, scratch);
    this.unseen = new Set(unseen);
    this.spared = new Spared(git.cwd, scratch);
    rmSync(`${this.index}.lock`, { force: true });
  }

  /** Makes `tree` the measure of what is tracked. Touches no file. */
  track(tree: string): void {
    this.git.run(["read-tree", "--reset", "--no-sparse-checkout", tree]);
    // Entries without file times would be read again by every snapshot.
    this.git.attempt(["update-index", "-q", "--refresh"]);
    this.indexed = undefined;
  }

  /** Fixes the ignore rules as they are now, for every snapshot until the next call. */
  pinIgnoreRules({ unlessPinned = false } = {}): void {
    if (unlessPinned && existsSync(this.rules)) return;
    this.outer ??= outerRules(this.git);
    this.scannedAt = undefined;
    writeWhole(this.rules, `${[...this.outer, ...innerRules(this.git), ...this.spared.rules()].join("\n")}\n`);
  }

  /** Pins rules that have changed. What they no longer cover stays ignored if it was there before `time`. */
  repinIgnoreRules(time: number): void {
    const before = ignoredBy(this.git, this.rules);
    this.pinIgnoreRules();
    const still = new Set(ignoredBy(this.git, this.rules));
    this.spared.add(
      before.filter((path) => !still.has(path)),
      time,
    );
    this.pinIgnoreRules();
  }

  /** The files and whole folders on disk that the pinned rules leave out, as of the latest snapshot. */
  ignored(): string[] {
    this.latest();
    this.leftOut ??= ignoredBy(this.git, this.rules);
    return this.leftOut.filter((path) => !this.unseen.has(path));
  }

  /** Those of `paths` in the last snapshot that the pinned rules would have left out. */
  ignoredAmong(paths: string[]): string[] {
    const ignored = new Set(this.git.fields(["ls-files", "-z", "-c", "-i", `--exclude-from=${this.rules}`]));
    return paths.filter((path) => ignored.has(path));
  }

  /** The tree of what is on disk now. */
  snapshot(): string {
    return this.take(jobsEnded(), scan(this.git, this.rules));
  }

  /**
   * The same, sooner in a large project. It is for the snapshots that every iteration takes. `meet` may first act on
   * the nested repositories that no snapshot has met.
   */
  async quickSnapshot(meet?: Meet): Promise<string> {
    return this.take(jobsEnded(), await scanAbreast(this.git, this.rules), meet);
  }

  /** The same, and has the answer of `ignored` ready if no file has changed. */
  async quickSnapshotAndIgnored(): Promise<string> {
    const before = this.indexed;
    const [tree, listed] = await Promise.all([this.quickSnapshot(), ignoredLater(this.git, this.rules)]);
    // What is listed depends on what the index held at the time.
    if (tree === before) this.leftOut = listed;
    return tree;
  }

  /** The last snapshot, or a new one if any program has run since. For a caller that has written no file itself. */
  latest(): string {
    return this.indexed && this.scannedAt === jobsEnded() ? this.indexed : this.snapshot();
  }

  /** Those of `paths` that `tree` does not have. */
  unseenAmong(tree: string, paths: string[]): Set<string> {
    const held = blobsIn(this.git, tree, paths);
    return new Set(paths.filter((path) => !held.has(path) && !this.unseen.has(path)));
  }

  /** Turns the files on disk, which hold the last snapshot `from`, into `to`. The caller has saved `from`. */
  checkOut(from: string, to: string): void {
    const all = this.trees.changes(from, to);
    const changes = all.filter(({ path }) => !this.unseen.has(path));
    forgetCompiled(
      this.git.cwd,
      changes.map(({ path }) => path),
    );
    for (const { path, status } of changes) if (status === "deleted") this.remove(path);
    if (from === this.indexed) this.git.run(["update-index", "-z", "--index-info"], { input: indexInfo(all) });
    else this.track(to);
    this.indexed = undefined;
    const written = changes.filter(({ status }) => status !== "deleted").map(({ path }) => path);
    this.git.run(["checkout-index", "-z", "--force", "-u", "--stdin"], { input: nulSeparated(written) });
  }

  /** Brings the index up to a scan that began when `jobs` programs had ended. */
  private take(jobs: number, { paths: found, repositories }: Scan, meet?: Meet): string {
    const unmet = repositories.filter((path) => !this.repositories.has(path));
    if (meet && unmet.length > 0) {
      meet(unmet);
      return this.snapshot();
    }
    for (const path of unmet) this.repositories.add(path);
    const paths = found.filter((path) => !this.unseen.has(path));
    this.unreadable.notice(paths);
    if (paths.length > 0)
      this.git.run(["update-index", "-z", "--add", "--remove", "--replace", "--stdin"], { input: nulSeparated(paths) });
    if (paths.length > 0 || !this.indexed) this.indexed = this.git.run(["write-tree"]);
    this.scannedAt = jobs;
    this.leftOut = undefined;
    return this.indexed;
  }

  private remove(path: string): void {
    const file = join(this.git.cwd, path);
    if (existsSync(join(file, ".git"))) return;
    rmSync(file, { force: true, recursive: true });
    for (
      let folder = dirname(file);
      folder !== this.git.cwd && readdirSync(folder).length === 0;
      folder = dirname(folder)
    ) {
      rmdirSync(folder);
    }
  }
}
