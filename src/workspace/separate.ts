import { existsSync } from "node:fs";
import { join } from "node:path";
import type { WorkspaceRecord } from "../ledger/events.ts";
import { isFile, readText, readTextIfPresent, writeWhole } from "../system/files.ts";
import { Git } from "../system/git.ts";
import type { Paths } from "../system/loop-paths.ts";
import type { Env } from "../system/runtime.ts";
import type { Sandbox } from "../system/sandbox/sandbox.ts";
import { fetchCommit } from "./commit.ts";
import { Copy } from "./copies/copy.ts";
import type { Relocate } from "./copies/relocate.ts";
import { headText } from "./copies/repository.ts";
import type { Source } from "./copies/source.ts";
import type { GitPosition, SetupFailure, Turn, Workspace } from "./folder.ts";
import { makersFiles } from "./makers-files.ts";
import type { Party } from "./sandbox/confinement.ts";
import type { Disk } from "./trees/disk.ts";
import { uncollectedIn } from "./uncollected.ts";

/** The maker's folder outside the project. It is brought up to date only when a maker is about to work in it. */
export class SeparateWorkspace implements Workspace {
  readonly copy: Copy;
  readonly root: string;
  readonly directory: string;
  readonly env: Env;
  readonly disk: Disk;
  readonly relocate: Relocate;
  readonly record: WorkspaceRecord;
  /** What a maker left in the worktree that an older release made. */
  leftBehind: string | undefined;
  private readonly source: Source;
  private readonly paths: Paths;
  /** The tree that this run last found or put here, unless a program has run here since. */
  private holding: string | undefined;
  /** The ignored files are as this run's makers have left them, and no attempt has been rejected since. */
  private keepsIgnored = false;

  constructor(name: string, source: Source, paths: Paths) {
    this.copy = new Copy(name, source);
    ({
      root: this.root,
      directory: this.directory,
      env: this.env,
      disk: this.disk,
      relocate: this.relocate,
    } = this.copy);
    [this.source, this.paths] = [source, paths];
    this.record = { isolation: "worktree", directory: this.directory, branch: source.branch.name };
  }

  sandbox(party: Party): Sandbox | undefined {
    return this.copy.sandbox(party);
  }

  exposed<Result>(action: () => Promise<Result>): Promise<Result> {
    this.holding = undefined;
    return action();
  }

  async show(tree: string, installFor = tree): Promise<SetupFailure | undefined> {
    const { branch } = this.source;
    await this.keepUnknownWork(tree);
    const head = { branch: branch.name, commit: branch.head() };
    const keepIgnored = this.keepsIgnored && this.hasIgnoredFiles();
    const failure = await this.copy.show(tree, installFor, { head, keepIgnored, holding: this.holding });
    [this.holding, this.keepsIgnored] = failure ? [undefined, false] : [tree, true];
    this.remember({ tree });
    return failure;
  }

  async prepare(tree: string, id: string, installFor = tree): Promise<SetupFailure | undefined> {
    const failure = await this.show(tree, installFor);
    this.remember({ tree, turn: id });
    return failure;
  }

  position(): GitPosition {
    return { head: this.source.branch.head() };
  }

  async collect(turn: Turn): Promise<string> {
    if (!this.copy.exists() || this.recall().turn !== turn.id)
      return this.leftBehind ?? uncollectedIn(this.paths.vault)[turn.id] ?? turn.tree;
    this.copy.open(turn.tree);
    this.keepCommits(turn.head);
    const tree = await makersFiles(this.disk, this.paths, turn, [], this.source.observer);
    this.remember({ tree, turn: turn.id });
    this.holding = tree;
    return tree;
  }

  async discard(): Promise<void> {
    this.keepsIgnored = false;
  }

  async follow(): Promise<void> {}

  /** False after a maker's `git clean -x`. */
  private hasIgnoredFiles(): boolean {
    return this.source.origin().tops.every((path) => existsSync(join(this.root, path)));
  }

  /** A person may have edited the files between two runs. */
  private async keepUnknownWork(next: string): Promise<void> {
    const { branch, observer } = this.source;
    const { tree } = this.recall();
    if (this.keepsIgnored || this.holding || !tree || !this.copy.exists() || !branch.has(tree)) return;
    this.copy.open(tree);
    const found = await this.disk.latest();
    if (found !== tree && found !== next)
      observer.kept(branch.keep(found, "found"), "What was changed in the workspace");
  }

  /** The maker's own commits go with its repository, so they are fetched first. */
  private keepCommits(head: string): void {
    const { branch, observer } = this.source;
    const gitDir = join(this.root, ".git");
    const read = (name: string): string => (isFile(join(gitDir, name)) ? readText(join(gitDir, name)) : "");
    if (
      read("HEAD") === headText({ commit: head, branch: branch.name }) &&
      read(`refs/heads/${branch.name}`).trim() === head
    )
      return;
    const own = new Git(this.root, { GIT_DIR: gitDir });
    for (const commit of new Set([own.resolve("HEAD"), own.resolve(`refs/heads/${branch.name}`)])) {
      if (!commit || branch.git.resolve(`${commit}^{commit}`)) continue;
      const ref = `refs/${branch.name}/commits-${commit.slice(0, 8)}`;
      if (fetchCommit(branch.git, gitDir, commit, ref)) observer.kept(ref, "The agent's own commits");
    }
  }

  private recall(): { tree?: string; turn?: string } {
    return JSON.parse(readTextIfPresent(join(this.copy.state, "turn.json")) ?? "{}");
  }

  private remember(memory: { tree: string; turn?: string }): void {
    writeWhole(join(this.copy.state, "turn.json"), JSON.stringify(memory));
  }
}
