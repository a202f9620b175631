import { statSync } from "node:fs";
import { join } from "node:path";
import { type Git, nulSeparated } from "../../system/git.ts";
import { fitsCommandLine } from "../trees/blobs.ts";
import type { Change, Trees } from "../trees/trees.ts";
import { indexInfo } from "../trees/trees.ts";

/** The repository's own index. Filling it takes as long as a `git status`, so what it holds is remembered. */
export class Staging {
  private readonly git: Git;
  private readonly trees: Trees;
  private known: { tree: string; stamp: string } | undefined;

  constructor(git: Git, trees: Trees) {
    this.git = git;
    this.trees = trees;
  }

  /** The paths in which the index differs from `tree`. */
  against(tree: string): string[] {
    const stamp = this.stamp();
    const staged = this.git.fields(["diff-index", "-z", "--cached", "--name-only", "--ignore-submodules=none", tree]);
    if (staged.length === 0) this.known = { tree, stamp };
    return staged;
  }

  /** Makes the index hold exactly `tree`, whatever was done to it. Touches no file. */
  hold(tree: string): void {
    const changes = this.changesTo(tree);
    if (!changes) this.git.run(["read-tree", "--reset", tree]);
    else if (changes.length > 0) this.git.run(["update-index", "-z", "--index-info"], { input: indexInfo(changes) });
    this.known = { tree, stamp: this.stamp() };
  }

  /** The same for the tree that is on disk. The entries get their files' times, without which `git diff-files` calls them changed. */
  holdFiles(tree: string): void {
    const changes = this.changesTo(tree);
    if (!changes || !this.reread(changes)) {
      this.git.run(["read-tree", "--reset", tree]);
      this.git.attempt(["update-index", "-q", "--refresh"]);
    }
    this.known = { tree, stamp: this.stamp() };
  }

  private reread(changes: Change[]): boolean {
    // git would not read a file that is marked as unchanged, and a new entry has no such mark.
    const entries = changes.flatMap(({ status, entry, path }) =>
      status === "modified" ? ["--cacheinfo", ...entry.split(" "), path] : [],
    );
    const command = ["update-index", "--add", "--remove", "--replace", ...entries, "-z", "--stdin"];
    const input = nulSeparated(changes.map(({ path }) => path));
    return fitsCommandLine(command) && this.git.ask(command, { input }) !== undefined;
  }

  private changesTo(tree: string): Change[] | undefined {
    return this.known?.stamp === this.stamp() ? this.trees.changes(this.known.tree, tree) : undefined;
  }

  private stamp(): string {
    const stats = statSync(join(this.git.folder(), "index"), { bigint: true, throwIfNoEntry: false });
    return [stats?.ino, stats?.size, stats?.mtimeNs, stats?.ctimeNs].join();
  }
}
