import { existsSync } from "node:fs";
import { join } from "node:path";
import { Git, GitError, OWN_IDENTITY } from "../system/git.ts";
import type { Paths } from "../system/loop-paths.ts";
import { jobsEnded } from "../system/processes/supervise.ts";
import { branchOf } from "./branch.ts";
import { Trees } from "./trees/trees.ts";

interface Tip {
  commit: string;
  tree: string;
  /** The checkout that has the branch, if one does. */
  checkout?: string;
}

/** The branch on which a loop's work lands, and the refs that keep what does not. It touches no file. */
export class LoopBranch {
  readonly git: Git;
  readonly trees: Trees;
  readonly name: string;
  /** The branch that it starts from. */
  base: string | undefined;
  /** The tip, and how many programs had ended when it was read. */
  private seen: { tip: Tip | undefined; jobs: number } | undefined;
  /** A commit for each tree that has needed one. */
  private readonly commits = new Map<string, string>();

  private readonly present = new Set<string>();

  constructor(git: Git, { name, vault }: Pick<Paths, "name" | "vault">) {
    this.git = git;
    this.name = branchOf(name);
    this.trees = new Trees(git, join(vault, "index-draft"));
  }

  /** Undefined while there is no such branch. git is asked again once any program has run. */
  find(): Tip | undefined {
    if (this.seen?.jobs === jobsEnded()) return this.seen.tip;
    const ref = `refs/heads/${this.name}`;
    const listed = this.git.run([
      "for-each-ref",
      "--format=%(refname)%00%(objectname)%00%(tree)%00%(worktreepath)",
      ref,
    ]);
    const [name, commit, tree, checkout] = listed.split("\0");
    const tip = name === ref && commit && tree ? { commit, tree, checkout: checkout || undefined } : undefined;
    this.seen = { tip, jobs: jobsEnded() };
    return tip;
  }

  /** For a caller that has changed the branch or its checkouts by other means. */
  forget(): void {
    this.seen = undefined;
  }

  head(): string {
    return this.tip().commit;
  }

  headTree(): string {
    return this.tip().tree;
  }

  treeOf(commit: string): string {
    return this.git.run(["rev-parse", `${commit}^{tree}`]);
  }

  /** Whether git still has `tree`, which no ref may have held. */
  has(tree: string): boolean {
    if (!this.present.has(tree) && this.git.resolve(`${tree}^{tree}`)) this.present.add(tree);
    return this.present.has(tree);
  }

  /** A commit that holds `tree`, for a folder to have checked out. */
  commitOf(tree: string): string {
    if (tree === this.headTree()) return this.head();
    return this.commits.get(tree) ?? this.hold(tree, "Candidate", this.head());
  }

  /** Saves `tree` under a ref that outlives the run, and returns the ref. */
  keep(tree: string, label: string, parent: string = this.head()): string {
    const ref = `refs/${this.name}/${label}-${tree.slice(0, 8)}`;
    const commit = this.hold(tree, `Kept: ${label}`, parent);
    // The empty old value has git refuse a ref that exists.
    if (this.git.ask(["update-ref", ref, commit, ""]) !== undefined) return ref;
    const earlier = this.git.resolve(ref);
    // The same tree may be kept twice with different commits behind it.
    if (earlier && this.git.resolve(`${earlier}^`) !== parent) return this.keep(tree, `${label}-again`, parent);
    this.git.run(["update-ref", ref, commit]);
    return ref;
  }

  /** Moves the branch, unless someone else has moved it from `from`. Undefined stands for no branch. */
  move(from: string | undefined, to: string | undefined, reason = "proofloop"): void {
    const ref = `refs/heads/${this.name}`;
    this.seen = undefined;
    this.git.run(["update-ref", "-m", reason, ...(to ? [ref, to] : ["-d", ref]), from ?? ""]);
  }

  /** Leaves the checkout that has the branch at its commit, so that its files and index still agree once the branch moves on. */
  detachCheckout(): string | undefined {
    const { commit, checkout } = this.find() ?? {};
    if (!commit || !checkout || !existsSync(join(checkout, ".git"))) return undefined;
    this.seen = undefined;
    new Git(checkout).run(["update-ref", "--no-deref", "-m", `proofloop: ${this.name} moves on`, "HEAD", commit]);
    return checkout;
  }

  private hold(tree: string, message: string, parent: string): string {
    const commit = this.git.run(["commit-tree", "--no-gpg-sign", "-p", parent, "-m", message, tree], {
      env: OWN_IDENTITY,
    });
    this.commits.set(tree, commit);
    return commit;
  }

  private tip(): Tip {
    const tip = this.find();
    if (!tip) throw new GitError(`The branch ${this.name} has been deleted.`);
    return tip;
  }
}
