import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { writeWhole } from "../../system/files.ts";
import { Git, OWN_IDENTITY } from "../../system/git.ts";
import type { Paths } from "../../system/loop-paths.ts";
import { makePrivateFolder } from "../../system/permissions.ts";

/** The history of a project without version control: a repository under `.proofloop/`, with a copy in the vault. */
export class SnapshotStore {
  readonly git: Git;
  private readonly folder: string;
  private readonly copy: string;

  constructor(paths: Paths) {
    this.folder = join(paths.home, "snapshots");
    this.copy = join(paths.vault, "snapshots");
    // The user's git settings, such as hooks, signing and line ends, are meant for their repositories.
    const noSettings = { GIT_CONFIG_GLOBAL: join(paths.vault, "no-settings"), GIT_CONFIG_NOSYSTEM: "1" };
    this.git = new Git(paths.project, {
      GIT_DIR: this.folder,
      GIT_WORK_TREE: paths.project,
      ...noSettings,
      ...OWN_IDENTITY,
    });
  }

  /** Creates the repository if need be, with an empty first commit on `branch`. */
  open(branch: string): void {
    this.recover();
    if (this.git.resolve(`refs/heads/${branch}`)) return;
    makePrivateFolder(this.folder);
    this.git.run(["init", "--quiet", "--template="]);
    this.git.run(["symbolic-ref", "HEAD", `refs/heads/${branch}`]);
    this.git.run(["commit", "--quiet", "--allow-empty", "-m", "Start"]);
  }

  /**
   * Whether snapshots hold the files of nested repositories. In a store that lacks them they join only between turns,
   * since they would pass for an interrupted maker's work and go when that is rejected.
   */
  entersRepositories(betweenTurns: boolean): boolean {
    const mark = join(this.folder, "enters-repositories");
    if (betweenTurns) writeWhole(mark, "");
    return existsSync(mark);
  }

  backUp(): void {
    makePrivateFolder(this.copy);
    const objects = join(this.folder, "objects");
    cpSync(objects, join(this.copy, "objects"), { recursive: true, force: false });
    cpSync(this.folder, this.copy, { recursive: true, filter: (path) => path !== objects });
  }

  recover(): void {
    const whole = ["HEAD", "objects", "refs"].every((part) => existsSync(join(this.folder, part)));
    if (whole || !existsSync(this.copy)) return;
    makePrivateFolder(this.folder);
    cpSync(this.copy, this.folder, { recursive: true, force: false });
  }
}

/** The git that has a loop's trees and commits: the project's own, or else the store's. */
export const historyGit = (paths: Paths): Git =>
  paths.repository ? new Git(paths.repository.root) : new SnapshotStore(paths).git;
