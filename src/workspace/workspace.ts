import { join } from "node:path";
import type { WorkspaceRecord } from "../ledger/events.ts";
import { type Git, GitError, OWN_IDENTITY } from "../system/git.ts";
import type { Paths } from "../system/loop-paths.ts";
import { jobsEnded } from "../system/processes/supervise.ts";
import type { SnapshotStore } from "./snapshot-store.ts";
import type { Disk } from "./trees/disk.ts";
import { Staging } from "./trees/staging.ts";
import type { Trees } from "./trees/trees.ts";

export interface WorkspaceParts {
  paths: Paths;
  isolation: WorkspaceRecord["isolation"];
  /** Runs at the top of the workspace's repository. */
  git: Git;
  disk: Disk;
  branch: string;
  /** The branch that the loop's own starts from. */
  base?: string;
  /** Stands in for the repository of a project that has none. */
  store?: SnapshotStore;
}

interface Tip {
  commit: string;
  tree: string;
}

export interface Refs {
  /** The loop's branch, unless it has been deleted. */
  tip?: Tip;
  checkedOut: boolean;
  baseTip?: string;
  stashed: boolean;
}

/** The folder where agents and checks run, and the branch where their work lands. */
export class Workspace {
  readonly paths: Paths;
  readonly git: Git;
  readonly disk: Disk;
  readonly trees: Trees;
  readonly staging: Staging;
  readonly branch: string;
  readonly base: string | undefined;
  readonly record: WorkspaceRecord;
  /** The project's folder in the workspace. */
  readonly directory: string;
  /** The files are as a crashed iteration left them, and nobody has vouched for them. */
  asCrashed = false;
  private readonly store: SnapshotStore | undefined;
  /** The branch's tip, and how many programs had ended when it was read. */
  private seen: { tip: Tip; jobs: number } | undefined;

  constructor({ paths, isolation, git, disk, branch, base, store }: WorkspaceParts) {
    this.paths = paths;
    this.git = git;
    this.disk = disk;
    this.trees = disk.trees;
    this.staging = new Staging(git, disk.trees);
    this.branch = branch;
    this.base = base;
    this.store = store;
    this.directory = join(git.cwd, paths.prefix.slice(0, -1));
    this.record = { isolation, directory: this.directory, branch: store ? undefined : branch };
  }

  /** The branch's last commit. */
  head(): string {
    return this.tip().commit;
  }

  headTree(): string {
    return this.tip().tree;
  }

  /** Runs `action`, which starts processes that might delete the workspace's own records, and mends those after it. */
  async exposed<Result>(action: () => Promise<Result>): Promise<Result> {
    this.store?.backUp();
    try {
      return await action();
    } finally {
      this.store?.recover();
    }
  }

  /** Saves `tree` under a ref that outlives the run, and returns the ref. */
  keep(tree: string, label: string, parent: string = this.head()): string {
    const ref = `refs/proofloop/${this.paths.name}/${label}-${tree.slice(0, 8)}`;
    const commit = this.git.run(["commit-tree", "--no-gpg-sign", "-p", parent, "-m", `Kept: ${label}`, tree], {
      env: OWN_IDENTITY,
    });
    // The empty old value has git refuse a ref that exists.
    if (this.git.ask(["update-ref", ref, commit, ""]) !== undefined) return ref;
    const earlier = this.git.resolve(ref);
    // The same tree may be kept twice with different commits behind it.
    if (earlier && this.git.resolve(`${earlier}^`) !== parent) return this.keep(tree, `${label}-again`, parent);
    this.git.run(["update-ref", ref, commit]);
    return ref;
  }

  /** Puts the files back to `tree`. What was there is saved first, under the ref returned. */
  restore(tree: string, label: string): string | undefined {
    const now = this.disk.snapshot();
    if (now === tree) return undefined;
    const ref = this.keep(now, label);
    this.disk.checkOut(now, tree);
    return ref;
  }

  /** Checks the loop's branch out at `commit`, with a clean index, whatever was done to either. Touches no file. */
  returnTo(commit: string): void {
    this.git.run(["update-ref", "-m", "proofloop", `refs/heads/${this.branch}`, commit]);
    this.git.run(["symbolic-ref", "HEAD", `refs/heads/${this.branch}`]);
    this.seen = undefined;
    this.staging.hold(this.headTree());
  }

  /** Adds a commit of `tree` to the branch, with no hook and no signature. */
  append(tree: string, message: string): void {
    const parent = this.head();
    const commit = this.git.run(["commit-tree", "-p", parent, tree], { input: message });
    const entry = `commit: ${message.split("\n", 1)[0]}`;
    this.git.run(["update-ref", "-m", entry, `refs/heads/${this.branch}`, commit, parent]);
    this.seen = { tip: { commit, tree }, jobs: jobsEnded() };
  }

  /** Asks git where the loop's branch, its base and the stash are. */
  refs(): Refs {
    const names = [`refs/heads/${this.branch}`, "refs/stash", ...(this.base ? [`refs/heads/${this.base}`] : [])];
    const listed = this.git
      .run(["for-each-ref", "--format=%(refname) %(objectname) %(tree) %(HEAD)", ...names])
      .split("\n");
    const [own, stash, base] = names.map((name) => listed.find((line) => line.startsWith(`${name} `))?.split(" "));
    const [, commit, tree, mark] = own ?? [];
    const tip = commit && tree ? { commit, tree } : undefined;
    this.seen = tip && { tip, jobs: jobsEnded() };
    return { tip, checkedOut: mark === "*", baseTip: base?.[1], stashed: stash !== undefined };
  }

  /** git is asked again once any program has run. */
  private tip(): Tip {
    const tip = this.seen?.jobs === jobsEnded() ? this.seen.tip : this.refs().tip;
    if (!tip) throw new GitError(`The branch ${this.branch} has been deleted.`);
    return tip;
  }
}
