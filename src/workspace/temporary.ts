// Folders for work outside any campaign. They have a repository of their own, so the user's is only read.

import { basename, join } from "node:path";
import type { Contract } from "../contract/schema.ts";
import { Git, OWN_IDENTITY } from "../system/git.ts";
import type { Lock } from "../system/lock.ts";
import type { Paths } from "../system/loop-paths.ts";
import { STATE_FOLDER } from "../system/loop-paths.ts";
import { once } from "../system/once.ts";
import { discardFolder } from "../system/paths.ts";
import { isSecretFile } from "../system/secret-files.ts";
import { findHead, headOf } from "./branch.ts";
import type { CheckoutView } from "./checkout.ts";
import { absentPaths, ignoredIn, operatorFiles, viewCheckout } from "./checkout.ts";
import { claimHome, foldersHome } from "./copies/location.ts";
import { listOrigin } from "./copies/origin.ts";
import type { RepositoryTemplate } from "./copies/repository.ts";
import { readTemplate, writeRepository } from "./copies/repository.ts";
import { requireRoom } from "./copies/room.ts";
import type { FolderObserver } from "./folder.ts";
import { Folders } from "./folders.ts";
import { ignoredWithoutGit } from "./in-place/ignored-without-git.ts";
import { LoopBranch } from "./loop-branch.ts";
import { originRules } from "./open.ts";
import { lockRun } from "./run-lock.ts";
import { Confinement } from "./sandbox/confinement.ts";
import { Disk } from "./trees/disk.ts";
import { ignoreFlags } from "./trees/scan.ts";

export class TemporaryFolders {
  /** The loop's paths, with a home and a vault that go when these folders do. */
  readonly paths: Paths;
  readonly branch: LoopBranch;
  /** Leaves the folders in place for a person to look at. */
  keep = false;
  private readonly contract: Contract;
  private readonly home: string;
  private readonly checkout: string;
  private readonly template: RepositoryTemplate;
  private readonly original: Paths;

  /** `history` has the commits to look at. Without it the repository starts empty. */
  constructor(contract: Contract, original: Paths, history: Git | undefined) {
    [this.contract, this.original] = [contract, original];
    this.home = `${foldersHome(original)}-${crypto.randomUUID().slice(0, 8)}`;
    this.paths = { ...original, home: join(this.home, "logs"), vault: join(this.home, "vault") };
    this.checkout = original.repository?.root ?? original.project;
    claimHome(this.home, this.paths);
    this.lock = lockRun(this.paths);
    const gitDir = join(this.home, "repository");
    const git = new Git(this.checkout, { GIT_DIR: gitDir, GIT_WORK_TREE: this.checkout });
    if (history && findHead(history))
      writeRepository(gitDir, readTemplate(history), { commit: headOf(history) }, (text) => text);
    else git.run(["init", "--quiet", "--template="]);
    this.template = readTemplate(git);
    this.branch = new LoopBranch(git, this.paths);
  }

  private readonly lock: Lock;

  emptyTree(): string {
    return this.branch.git.run(["mktree"], { input: "" });
  }

  /** A commit of the user's files as they are now, staged or not. */
  async commitFiles(): Promise<string> {
    const { git, trees } = this.branch;
    const view = this.view();
    if (view?.files.length === 0) return view.head;
    const disk = new Disk(git, trees, {
      state: this.paths.vault,
      unseen: this.unseen(),
      isSpared: (path) => isSecretFile(basename(path)),
      entersRepositories: !this.original.repository,
    });
    if (!view) disk.track(this.emptyTree());
    const tree = view?.tree ?? (await disk.snapshot());
    return git.run(
      ["commit-tree", "--no-gpg-sign", ...(view ? ["-p", view.head] : []), "-m", "Uncommitted work", tree],
      { env: OWN_IDENTITY },
    );
  }

  /** The folders, with the branch at `commit`. A `clean` proof folder has none of the user's ignored files, like a fresh clone. */
  open(commit: string, observer: FolderObserver, clean: boolean): { folders: Folders; ignored: string[] } {
    const { branch, paths, home, checkout, template, contract } = this;
    branch.move(branch.find()?.commit, commit);
    const user = this.usersGit();
    const listed = (): string[] => [
      ...(user ? ignoredIn : ignoredWithoutGit)(user ?? branch.git, ignoreFlags(paths.vault)),
      ...(this.view()?.extras ?? []),
    ];
    const ignored = clean
      ? []
      : listed().filter((path) => !this.unseen().includes(path) && basename(path) !== STATE_FOLDER);
    const origin = listOrigin(checkout, ignored, originRules(contract, paths));
    const originTree = clean ? this.emptyTree() : this.view()?.tree;
    const absent = user && !clean ? absentPaths(user) : [];
    const { setup } = contract.workspace;
    const source = {
      home,
      checkout,
      prefix: paths.prefix,
      branch,
      template,
      absent,
      origin: () => origin,
      originTree,
      setup,
      confinement: new Confinement(contract, this.original, home),
      observer,
    };
    const folders = new Folders({ paths, source, provesInWorkspace: false });
    requireRoom(origin, folders.bytesToCopy(0), home);
    return { folders, ignored: ignored.filter((path) => origin.entries.has(path)) };
  }

  [Symbol.dispose](): void {
    this.lock.release();
    if (!this.keep) discardFolder(this.home);
  }

  private usersGit(): Git | undefined {
    return this.original.repository && new Git(this.checkout);
  }

  private unseen(): string[] {
    return operatorFiles(this.contract, this.paths);
  }

  private readonly view = once((): CheckoutView | undefined => {
    const git = this.usersGit();
    return git && findHead(git) ? viewCheckout(git, this.branch, this.paths, this.unseen()) : undefined;
  });
}
