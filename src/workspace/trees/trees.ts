import { rmSync } from "node:fs";
import { type Git, GitError, nulSeparated, OWN_IDENTITY } from "../../system/git.ts";
import { blobsIn, textsOf } from "./blobs.ts";
import { RAW_FLAGS, rawChanges, WHOLE_TREES } from "./raw-diff.ts";

export interface Change {
  /** From the top of the repository. */
  path: string;
  status: "added" | "modified" | "deleted";
  /** The new mode and object, as `git update-index --index-info` takes them. */
  entry: string;
}

const STATUSES: Record<string, Change["status"]> = { A: "added", D: "deleted" };

const COMPARISONS_KEPT = 8;
const isHash = (name: string): boolean => /^[0-9a-f]{40,}$/.test(name);

/** The input with which `git update-index -z --index-info` applies `changes`. */
export const indexInfo = (changes: Change[]): string =>
  nulSeparated(changes.map(({ entry, path }) => `${entry}\t${path}`));

/** Also for a reader, who must leave a running loop's index alone and so has no `Trees`. */
export function patchBetween(git: Git, from: string, to: string, paths: string[] = []): string {
  const flags = ["-p", "-M", "--no-color", "--no-ext-diff", "--no-textconv"];
  return git.raw(["--literal-pathspecs", "diff-tree", ...WHOLE_TREES, ...flags, from, to, "--", ...paths]);
}

/** Compares git trees, and makes new ones from them. It changes no file in the workspace. */
export class Trees {
  private readonly git: Git;
  /** The index in which a new tree is put together. */
  private readonly draft: string;
  /** An iteration asks many times how the same two trees differ. */
  private readonly compared = new Map<string, Change[]>();

  constructor(git: Git, draft: string) {
    this.git = git;
    this.draft = draft;
  }

  changes(from: string, to: string): Change[] {
    if (from === to) return [];
    const pair = `${from} ${to}`;
    const changes = this.compared.get(pair) ?? this.compare(from, to);
    if (this.compared.size >= COMPARISONS_KEPT) this.compared.clear();
    if (isHash(from) && isHash(to)) this.compared.set(pair, changes);
    return [...changes];
  }

  changedPaths(from: string, to: string): string[] {
    return this.changes(from, to).map(({ path }) => path);
  }

  diff(from: string, to: string, paths: string[] = []): string {
    return patchBetween(this.git, from, to, paths);
  }

  /** `tree`, with `paths` as they are in `source`. */
  mix(tree: string, source: string, paths: Iterable<string>): string {
    const wanted = new Set(paths);
    const changes = wanted.size > 0 ? this.changes(tree, source).filter(({ path }) => wanted.has(path)) : [];
    if (changes.length === 0) return tree;
    return this.edit(tree, ["update-index", "-z", "--index-info"], indexInfo(changes));
  }

  paths(tree: string): string[] {
    return this.git.fields(["ls-tree", "-z", "-r", "--name-only", "--full-tree", tree]);
  }

  /** The text files of `tree` in which one of `words` stands. */
  holding(tree: string, words: string[], { anyCase = false } = {}): string[] {
    const search = ["grep", "-lzIF", ...(anyCase ? ["-i"] : []), "--no-color", "--full-name", "-f", "-", tree];
    const found = this.git.ask(search, { input: words.join("\n") })?.split("\0") ?? [];
    return found.filter(Boolean).map((entry) => entry.slice(tree.length + 1));
  }

  /** The text of those of `paths` that `tree` has. */
  texts(tree: string, paths: string[]): Map<string, string> {
    return textsOf(this.git, blobsIn(this.git, tree, paths));
  }

  /** `tree`, with new texts for some of its files. */
  rewrite(tree: string, texts: Map<string, string>): string {
    const entries = [...blobsIn(this.git, tree, texts.keys())].map(
      ([path, { mode }]) =>
        `${mode} ${this.git.run(["hash-object", "-w", "--stdin"], { input: texts.get(path) })}\t${path}`,
    );
    return entries.length > 0 ? this.edit(tree, ["update-index", "-z", "--index-info"], nulSeparated(entries)) : tree;
  }

  /** `tree`, with `paths` as they are on disk, though they be unseen or ignored. */
  including(tree: string, paths: string[]): string {
    if (paths.length === 0) return tree;
    return this.edit(tree, ["update-index", "-z", "--add", "--remove", "--replace", "--stdin"], nulSeparated(paths));
  }

  /** The merge of two trees that both came from `base`, or the paths on which they conflict. */
  merge(base: string, ours: string, theirs: string): { tree: string; conflicts: string[] } {
    if (ours === base || ours === theirs) return { tree: theirs, conflicts: [] };
    if (theirs === base) return { tree: ours, conflicts: [] };
    const commit = (tree: string, ...parent: string[]): string =>
      this.git.run(["commit-tree", "--no-gpg-sign", ...parent, "-m", "Merge", tree], { env: OWN_IDENTITY });
    const fork = commit(base);
    const sides = [ours, theirs].map((tree) => commit(tree, "-p", fork));
    const { status, stdout, stderr } = this.git.attempt([
      "merge-tree",
      "--write-tree",
      "-z",
      "--name-only",
      "--no-messages",
      ...sides,
    ]);
    if (status === 0 || status === 1) {
      const [tree = "", ...paths] = stdout.split("\0").filter(Boolean);
      return { tree, conflicts: status === 0 || paths.length > 0 ? paths : ["a renamed folder"] };
    }
    if (!stderr.includes("usage") && !stderr.includes("--write-tree"))
      throw new GitError(`git merge-tree failed: ${stderr.trim()}`);
    // Before 2.38 git cannot merge lines without a checkout, so a file that both sides changed is a conflict.
    const [own, differing] = [new Set(this.changedPaths(base, ours)), new Set(this.changedPaths(ours, theirs))];
    const paths = this.changedPaths(base, theirs);
    return {
      tree: this.mix(ours, theirs, paths),
      conflicts: paths.filter((path) => own.has(path) && differing.has(path)),
    };
  }

  private compare(from: string, to: string): Change[] {
    // git would load the whole index, of which a comparison of trees needs nothing.
    const env = { GIT_INDEX_FILE: `${this.draft}-absent` };
    return rawChanges(this.git.fields(["diff-tree", ...RAW_FLAGS, ...WHOLE_TREES, from, to], { env })).map(
      ({ path, status, mode, object }) => ({
        path,
        status: STATUSES[status] ?? "modified",
        entry: `${mode} ${object}`,
      }),
    );
  }

  private edit(tree: string, command: string[], input: string): string {
    const git = this.git.with({ GIT_INDEX_FILE: this.draft });
    rmSync(`${this.draft}.lock`, { force: true });
    git.run(["read-tree", tree]);
    git.run(command, { input });
    return git.run(["write-tree"]);
  }
}
