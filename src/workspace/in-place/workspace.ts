import { cpSync, existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { WorkspaceRecord } from "../../ledger/events.ts";
import type { CommandSpec } from "../../system/command.ts";
import { isFile, lstatOf } from "../../system/files.ts";
import type { Paths } from "../../system/loop-paths.ts";
import { permissionsOf, writeWithPermissions } from "../../system/permissions.ts";
import type { Env } from "../../system/runtime.ts";
import type { Sandbox } from "../../system/sandbox/sandbox.ts";
import type { InstallCommand } from "../copies/dependencies.ts";
import { installsBetween, manifestChanges, runInstalls } from "../copies/dependencies.ts";
import type { Origin } from "../copies/origin.ts";
import type { FolderObserver, GitPosition, SetupFailure, Turn, Workspace } from "../folder.ts";
import type { LoopBranch } from "../loop-branch.ts";
import { makersFiles } from "../makers-files.ts";
import type { Confinement, Party } from "../sandbox/confinement.ts";
import { STEERING_FILE } from "../stop-request.ts";
import type { Disk } from "../trees/disk.ts";
import type { KeptPermissions } from "../trees/kept-permissions.ts";
import { liesUnder } from "../trees/scan.ts";
import { positionOf, reclaim } from "./reclaim.ts";
import type { Shown } from "./shown.ts";
import { personsPaths, writeShown } from "./shown.ts";
import type { SnapshotStore } from "./snapshot-store.ts";
import { Staging } from "./staging.ts";

export interface InPlaceParts {
  paths: Paths;
  branch: LoopBranch;
  disk: Disk;
  permissions: KeptPermissions;
  /** What the folder held when the loop last left it. */
  shown: Shown;
  setup?: CommandSpec;
  /** Stands in for the repository of a project that has none. */
  store?: SnapshotStore;
  /** Left out where no program will be started. */
  confinement?: Confinement;
  observer: FolderObserver;
}

const STEERING_LIMIT = 1 << 20;

/** The user's own folder, where they chose to let the maker work in it. */
export class InPlaceWorkspace implements Workspace {
  readonly root: string;
  readonly directory: string;
  readonly env: Env = {};
  readonly disk: Disk;
  readonly record: WorkspaceRecord;
  readonly staging: Staging;
  /** A copy of the user's ignored files that no maker has written. */
  untouched: Origin | undefined;
  private readonly parts: InPlaceParts;
  private shown: Shown;
  /** The nested repositories that were there before the maker. */
  private repositories: string[] | undefined;
  private isSetUp = false;
  /** Checks have run here, so the files may hold their output. */
  private hasOutput = false;

  constructor(parts: InPlaceParts) {
    const { paths, branch, disk, store } = parts;
    [this.parts, this.disk, this.shown] = [parts, disk, parts.shown];
    [this.root, this.directory] = [branch.git.cwd, paths.project];
    this.staging = new Staging(branch.git, branch.trees);
    this.record = {
      isolation: store ? "none" : "branch",
      directory: this.directory,
      branch: store ? undefined : branch.name,
    };
  }

  relocate(text: string): string {
    return text;
  }

  sandbox(party: Party): Sandbox | undefined {
    return this.parts.confinement?.sandbox({}, party);
  }

  async exposed<Result>(action: () => Promise<Result>): Promise<Result> {
    // No tree holds STEERING.md, so `git clean` takes it.
    const file = join(this.directory, STEERING_FILE);
    const stats = isFile(file) ? statSync(file) : undefined;
    const steering = stats && stats.size <= STEERING_LIMIT ? readFileSync(file) : undefined;
    this.parts.store?.backUp();
    try {
      return await action();
    } finally {
      this.parts.store?.recover();
      if (stats && steering && !existsSync(file)) {
        mkdirSync(this.directory, { recursive: true });
        writeWithPermissions(file, steering, permissionsOf(stats));
      }
    }
  }

  /** `tree`, with what a person has changed since the loop last left the folder. */
  async withPersonsChanges(tree: string): Promise<string> {
    const { trees } = this.parts.branch;
    const found = await this.disk.latest();
    return trees.mix(tree, found, personsPaths(trees, this.shown, found));
  }

  async show(tree: string): Promise<SetupFailure | undefined> {
    this.hasOutput = true;
    await this.follow(tree);
    this.hasOutput = true;
    return this.setUp(tree);
  }

  async prepare(tree: string, _id: string, installFor = tree): Promise<SetupFailure | undefined> {
    await this.follow(installFor);
    const failure = await this.setUp(installFor);
    if (installFor !== tree) await this.follow(tree);
    if (!this.repositories && this.untouched) this.parts.permissions.note(this.untouched.entries.keys());
    // The last snapshot will do, since only programs that the loop started have run since.
    if (!this.repositories) await this.disk.latest();
    this.repositories = this.disk.repositories;
    this.disk.unreadable.tolerate();
    return failure;
  }

  position(): GitPosition {
    return positionOf(this.parts.branch);
  }

  async collect(turn: Turn): Promise<string> {
    const { branch, paths, observer } = this.parts;
    for (const ref of reclaim(branch, turn)) observer.kept(ref, "The agent's own commits");
    this.staging.hold(branch.headTree());
    if (turn.watched) this.restoreIgnored();
    const tree = await makersFiles(this.disk, paths, turn, this.repositories, observer);
    this.note({ tree });
    return tree;
  }

  async discard(rejected: string, tree: string): Promise<void> {
    const { branch, setup, paths, observer } = this.parts;
    await this.follow(tree);
    this.restoreIgnored(branch.trees.changedPaths(tree, rejected));
    if (manifestChanges(branch.trees, rejected, tree).length === 0) return;
    await this.install(
      setup ? [{ command: setup, folder: paths.prefix }] : installsBetween(branch, this.root, rejected, tree),
      tree,
      observer,
    );
  }

  async follow(tree: string): Promise<void> {
    const { branch, observer } = this.parts;
    const { trees } = branch;
    if (this.hasOutput || this.shown.tree !== tree || this.shown.unsure) {
      const found = await this.disk.latest();
      // What a person is editing meanwhile stays, unless it cannot be told from a check's output.
      const own = [...trees.changedPaths(this.shown.tree, tree), ...(this.shown.unsure ?? [])];
      const target = this.hasOutput ? tree : trees.mix(found, tree, own);
      const unsure = trees.changedPaths(found, target);
      const unknown = new Set(trees.changedPaths(this.shown.tree, found));
      if (unsure.some((path) => unknown.has(path)))
        observer.kept(branch.keep(found, "overwritten"), "The files as they were found");
      if (unsure.length > 0) this.note({ tree, unsure });
      this.disk.checkOut(found, target);
      this.note({ tree });
      this.hasOutput = false;
    }
    if (tree === branch.headTree() && !this.parts.store) this.staging.holdFiles(tree);
  }

  private async setUp(tree: string): Promise<SetupFailure | undefined> {
    const { setup, paths, observer } = this.parts;
    if (!setup || this.isSetUp) return undefined;
    const failure = await this.install([{ command: setup, folder: paths.prefix }], tree, observer);
    this.isSetUp = !failure;
    return failure;
  }

  /** What an install does to files that git sees is no part of any tree. */
  private async install(
    commands: InstallCommand[],
    tree: string,
    observer: FolderObserver,
  ): Promise<SetupFailure | undefined> {
    if (commands.length === 0) return undefined;
    const hadOutput = this.hasOutput;
    this.hasOutput = true;
    const failure = await this.exposed(() => runInstalls(commands, this, observer));
    await this.follow(tree);
    this.hasOutput = hadOutput;
    return failure;
  }

  /** Brings back the ignored files and folders that are gone, as after a maker's `git clean -x`, and those among `undone`. */
  private restoreIgnored(undone: string[] = []): void {
    if (!this.untouched) return;
    const { root, entries, tops } = this.untouched;
    const gone = new Set(
      [...tops, ...undone.filter((path) => entries.has(path))].filter(
        (path) => entries.get(path)?.kind !== "shared" && !lstatOf(join(this.root, path)),
      ),
    );
    if (gone.size === 0) return;
    const copied = [...entries].filter(([path]) => gone.has(path) || liesUnder(path, gone));
    const copy = (): void => {
      for (const path of [...gone].filter((path) => !liesUnder(path, gone)))
        cpSync(join(root, path), join(this.root, path), {
          recursive: true,
          verbatimSymlinks: true,
          preserveTimestamps: true,
        });
    };
    // The copy has the modes of files, but not those of folders.
    const modes = new Map(copied.flatMap(([path, { kind, mode }]) => (kind === "file" ? [[path, mode]] : [])));
    this.parts.permissions.rewrite(
      copied.map(([path]) => path),
      copy,
      modes,
    );
  }

  private note(shown: Shown): void {
    this.shown = shown;
    writeShown(this.parts.paths, shown);
  }
}
