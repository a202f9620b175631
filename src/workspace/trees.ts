import { existsSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeWhole } from "../system/files.ts";
import { type Git, nulSeparated } from "../system/git.ts";
import { blobsIn, textsOf } from "./blobs.ts";
import { forgetCompiled } from "./compiled.ts";
import { innerRules, outerRules } from "./ignore-rules.ts";
import { ignoredBy, Spared } from "./spared.ts";

export interface Change {
  /** From the top of the repository. */
  path: string;
  status: "added" | "modified" | "deleted";
  /** The new mode and object, as `git update-index --index-info` takes them. */
  entry: string;
}

const STATUSES: Record<string, Change["status"]> = { A: "added", D: "deleted" };

function liesUnder(path: string, folders: Set<string>): boolean {
  const parent = dirname(path);
  return parent !== "." && (folders.has(parent) || liesUnder(parent, folders));
}

/**
 * The content of a folder as git trees. It works through an index and a set of ignore rules of its own, so that nothing
 * done to the repository's index or rules hides a change.
 */
export class Trees {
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

  constructor(git: Git, scratch: string, unseen: string[]) {
    this.index = join(scratch, "index");
    this.rules = join(scratch, "ignore-rules");
    this.git = git.with({ GIT_INDEX_FILE: this.index });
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

  /** The nested repositories that no snapshot has met yet. */
  newRepositories(): string[] {
    const listed = this.git.fields(["ls-files", "-z", "-o", `--exclude-from=${this.rules}`]);
    return listed.filter((path) => path.endsWith("/") && !this.repositories.has(path));
  }

  /** Those of `paths` in the last snapshot that the pinned rules would have left out. */
  ignoredAmong(paths: string[]): string[] {
    const ignored = new Set(this.git.fields(["ls-files", "-z", "-c", "-i", `--exclude-from=${this.rules}`]));
    return paths.filter((path) => ignored.has(path));
  }

  /** The tree of what is on disk now. */
  snapshot(): string {
    const listed = this.git.fields(["ls-files", "-z", "-t", "-m", "-o", `--exclude-from=${this.rules}`]);
    const tagged = (tag: string): string[] => listed.flatMap((line) => (line[0] === tag ? line.slice(2) : []));
    const created = new Set(tagged("?"));
    // A path that ends in a slash is another repository, whose content is its own.
    for (const path of created) if (path.endsWith("/")) this.repositories.add(path);
    // A file that became a folder must go before its content comes. A link that replaces a folder takes its files along.
    const changed = tagged("C").filter((path) => !liesUnder(path, created));
    const paths = [...changed, ...created].filter((path) => !path.endsWith("/") && !this.unseen.has(path));
    if (paths.length === 0 && this.indexed) return this.indexed;
    this.git.run(["update-index", "-z", "--add", "--remove", "--replace", "--stdin"], { input: nulSeparated(paths) });
    this.indexed = this.git.run(["write-tree"]);
    return this.indexed;
  }

  changes(from: string, to: string): Change[] {
    if (from === to) return [];
    const fields = this.git.fields(["diff-tree", "-z", "-r", "--no-renames", from, to]);
    return Array.from({ length: fields.length / 2 }, (_, index): Change => {
      const [, mode, , object, status = ""] = (fields[2 * index] ?? "").split(" ");
      return { path: fields[2 * index + 1] ?? "", status: STATUSES[status] ?? "modified", entry: `${mode} ${object}` };
    });
  }

  /** A patch between two trees. */
  diff(from: string, to: string, paths: string[] = []): string {
    return Trees.patch(this.git, from, to, paths);
  }

  /** The same for a reader, who must leave a running loop's index alone. */
  static patch(git: Git, from: string, to: string, paths: string[] = []): string {
    const flags = ["-p", "-M", "--no-color", "--no-ext-diff", "--no-textconv"];
    return git.raw(["--literal-pathspecs", "diff-tree", "-r", ...flags, from, to, "--", ...paths]);
  }

  /** `tree`, with `paths` as they are in `source`. Touches no file. */
  mix(tree: string, source: string, paths: Iterable<string>): string {
    const wanted = new Set(paths);
    const changes = wanted.size > 0 ? this.changes(tree, source).filter(({ path }) => wanted.has(path)) : [];
    if (changes.length === 0) return tree;
    const input = nulSeparated(changes.map(({ entry, path }) => `${entry}\t${path}`));
    return this.edit(tree, ["update-index", "-z", "--index-info"], input);
  }

  /** The text of those of `paths` that `tree` has. */
  texts(tree: string, paths: string[]): Map<string, string> {
    return textsOf(this.git, blobsIn(this.git, tree, paths));
  }

  /** Those of `paths` that `tree` does not have. */
  unseenAmong(tree: string, paths: string[]): Set<string> {
    const held = blobsIn(this.git, tree, paths);
    return new Set(paths.filter((path) => !held.has(path) && !this.unseen.has(path)));
  }

  /** `tree`, with new texts for some of its files. Touches no file. */
  rewrite(tree: string, texts: Map<string, string>): string {
    const entries = [...blobsIn(this.git, tree, texts.keys())].map(
      ([path, { mode }]) =>
        `${mode} ${this.git.run(["hash-object", "-w", "--stdin"], { input: texts.get(path) })}\t${path}`,
    );
    return entries.length > 0 ? this.edit(tree, ["update-index", "-z", "--index-info"], nulSeparated(entries)) : tree;
  }

  /** `tree`, with `paths` as they are on disk, though they be unseen or ignored. */
  including(tree: string, paths: string[]): string {
    return this.edit(tree, ["update-index", "-z", "--add", "--remove", "--stdin"], nulSeparated(paths));
  }

  /** Turns the files on disk, which hold the last snapshot `from`, into `to`. The caller has saved `from`. */
  checkOut(from: string, to: string): void {
    const changes = this.changes(from, to).filter(({ path }) => !this.unseen.has(path));
    forgetCompiled(
      this.git.cwd,
      changes.map(({ path }) => path),
    );
    for (const { path, status } of changes) if (status === "deleted") this.remove(path);
    this.track(to);
    const written = changes.filter(({ status }) => status !== "deleted").map(({ path }) => path);
    this.git.run(["checkout-index", "-z", "--force", "-u", "--stdin"], { input: nulSeparated(written) });
  }

  private edit(tree: string, command: string[], input: string): string {
    const git = this.git.with({ GIT_INDEX_FILE: `${this.index}-draft` });
    rmSync(`${this.index}-draft.lock`, { force: true });
    git.run(["read-tree", tree]);
    git.run(command, { input });
    return git.run(["write-tree"]);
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
