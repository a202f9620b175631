import { copyFileSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { codeOf, messageOf, Refusal } from "../../system/errors.ts";
import { readTextIfPresent, writeWhole } from "../../system/files.ts";
import { Git, GitError } from "../../system/git.ts";
import { settingsEnv } from "../../system/git-settings.ts";
import { removeAll } from "../../system/paths.ts";
import { jobsEnded } from "../../system/processes/supervise.ts";
import type { Env } from "../../system/runtime.ts";
import { HAS_RUN_BIT } from "../../system/runtime.ts";
import type { Sandbox } from "../../system/sandbox/sandbox.ts";
import { byteSize, counted } from "../../system/text.ts";
import type { Folder, SetupFailure } from "../folder.ts";
import type { Party } from "../sandbox/confinement.ts";
import { Disk } from "../trees/disk.ts";
import type { InstallCommand } from "./dependencies.ts";
import { installsBetween, linkedPackages, manifestChanges, runInstalls } from "./dependencies.ts";
import { IgnoredFiles } from "./ignored-files.ts";
import { FOLDER_ADVICE } from "./location.ts";
import { linkNeighbours, rootWithin } from "./neighbours.ts";
import type { Relocate } from "./relocate.ts";
import { relocatedEnv, relocator } from "./relocate.ts";
import type { Head } from "./repository.ts";
import { refsOf, writeRepository } from "./repository.ts";
import type { Source } from "./source.ts";
import { showSubmodules, unpublishedSubmodule, untrackedInSubmodules } from "./submodules.ts";
import { CopyTools } from "./tools.ts";

/** What a copy remembers from one run to the next. */
interface Memory {
  /** When it was made, in milliseconds since the epoch. */
  madeAt: number;
  /** The tree and the set-up that its dependencies were installed for. Absent while an install is under way. */
  installed?: { tree: string; originTree?: string; setup?: string };
}

export interface ShowOptions {
  /** Leave the ignored files as they are, unless the manifests have changed. */
  keepIgnored?: boolean;
  /** By default the repository has the tree's commit checked out. */
  head?: Head;
  /** The tree that the files are known to hold. */
  holding?: string;
}

/** A folder outside the project with a tree's files, a copy of the user's ignored files and a repository of its own. */
export class Copy implements Folder {
  readonly root: string;
  readonly directory: string;
  readonly env: Env;
  readonly disk: Disk;
  readonly relocate: Relocate;
  /** A folder for what is known about it. */
  readonly state: string;
  private readonly name: string;
  private readonly source: Source;
  private readonly tools: CopyTools;
  private files: IgnoredFiles | undefined;
  private memory: Memory | undefined;
  private opened = false;
  /** What it last showed, and how many programs had ended by then. */
  private shown: string | undefined;

  constructor(name: string, source: Source) {
    const { home, checkout, prefix, branch, absent } = source;
    [this.name, this.source] = [name, source];
    this.root = rootWithin(join(home, name), checkout);
    this.directory = join(this.root, prefix.slice(0, -1));
    this.state = join(home, "state", name);
    this.relocate = relocator(checkout, this.root);
    this.tools = new CopyTools(name, source, this.root, this.relocate);
    this.env = { ...relocatedEnv(this.relocate), ...this.tools.env };
    const place = { GIT_DIR: branch.git.folder(), GIT_WORK_TREE: this.root };
    const git = new Git(this.root, {
      ...branch.git.env,
      ...place,
      ...settingsEnv([["core.fileMode", String(HAS_RUN_BIT)]]),
    });
    this.disk = new Disk(git, branch.trees, {
      state: this.state,
      absent,
      isSpared: (path) => this.ignored().isUsers(path),
    });
    const remembered =
      existsSync(this.root) && existsSync(this.disk.indexFile) ? readTextIfPresent(this.memoryFile()) : undefined;
    this.memory = remembered ? JSON.parse(remembered) : undefined;
  }

  exists(): boolean {
    return this.memory !== undefined && existsSync(this.root);
  }

  /** Whether this run has filled it. */
  isReady(): boolean {
    return this.shown !== undefined;
  }

  /** How much of the user's ignored files it has yet to copy. */
  bytesToCopy(): number {
    const origin = this.source.origin();
    return (this.exists() ? this.ignored().outdated(origin) : [...origin.entries]).reduce(
      (sum, [, { size }]) => sum + size,
      0,
    );
  }

  exposed<Result>(action: () => Promise<Result>): Promise<Result> {
    return action();
  }

  sandbox(party: Party): Sandbox | undefined {
    const { confinement, checkout, origin } = this.source;
    const entries = confinement.sharesFolders() ? [...origin().entries] : [];
    const linked = entries.flatMap(([path, { kind }]) => (kind === "shared" ? join(checkout, path) : []));
    return confinement.sandbox({ name: this.name, linked }, party);
  }

  /** Takes up a copy that an earlier run left, or makes it. `tree` is what it is thought to hold. */
  open(tree: string): void {
    if (this.opened && this.exists()) return;
    if (this.exists()) this.disk.track(tree);
    else this.make(tree);
    this.opened = true;
  }

  async show(tree: string, installFor = tree, options: ShowOptions = {}): Promise<SetupFailure | undefined> {
    const wanted = (): string => JSON.stringify([tree, installFor, options.head, jobsEnded()]);
    try {
      this.open(tree);
      if (this.shown === wanted() && (await this.disk.latest()) === tree) return undefined;
      this.shown = undefined;
      linkNeighbours(join(this.source.home, this.name), this.root, this.source.checkout);
      await this.tools.prepare();
      let failure = this.isInstalledFor(installFor) ? await this.lay(tree, options) : "install";
      if (failure === "install")
        failure =
          (await this.install(installFor, options)) ??
          (await this.lay(tree, { head: options.head, keepIgnored: true }));
      if (!failure) this.shown = wanted();
      return failure === "install" ? undefined : failure;
    } catch (error) {
      if (!(error instanceof GitError) && !/^E[A-Z]+$/.test(codeOf(error) ?? "")) throw error;
      throw new Refusal(`The ${this.name} folder ${this.root} cannot be made: ${messageOf(error)}`, FOLDER_ADVICE);
    }
  }

  /** The tree of its files once a program has run here, which may have removed the whole folder. */
  left(): Promise<string> {
    mkdirSync(this.root, { recursive: true });
    return this.disk.snapshot();
  }

  /** Does `work`, and undoes what that leaves here without putting it into git, whose objects a maker can read. */
  async privately<Result>(work: () => Promise<Result>): Promise<Result> {
    // After a crash, the next run then makes the folder anew.
    rmSync(this.memoryFile(), { force: true });
    this.shown = undefined;
    try {
      return await work();
    } finally {
      mkdirSync(this.root, { recursive: true });
      await this.disk.revert();
      await this.resetIgnored();
      this.remember({});
    }
  }

  /** Has it act as a worktree of the user's repository, until it next shows a tree. */
  joinRepository(): void {
    writeWhole(join(this.root, ".git", "commondir"), `${this.source.branch.git.folder({ shared: true })}\n`);
    this.shown = undefined;
  }

  private ignored(): IgnoredFiles {
    const { checkout, observer } = this.source;
    const latestMs = (this.memory?.madeAt ?? Date.now()) - 2000;
    const { root, state, relocate } = this;
    this.files ??= new IgnoredFiles({
      root,
      state,
      checkout,
      relocate,
      latestMs,
      signal: observer.signal,
      backsUp: this.name === "proof",
    });
    return this.files;
  }

  private make(tree: string): void {
    for (const folder of [this.state, join(this.source.home, this.name)]) removeAll(folder);
    mkdirSync(this.root, { recursive: true, mode: 0o700 });
    const madeAt = Date.now();
    this.files = undefined;
    this.disk.fill(tree);
    this.remember({ madeAt, installed: undefined });
  }

  private isInstalledFor(tree: string): boolean {
    const { branch, originTree } = this.source;
    const { installed } = this.memory ?? {};
    if (!installed || installed.setup !== this.tools.setupDigest()) return false;
    const agree = (a: string | undefined, b: string | undefined): boolean =>
      a === b || (!!a && !!b && branch.has(a) && manifestChanges(branch.trees, a, b).length === 0);
    if (!originTree) return true;
    if (!agree(installed.tree, tree) || !agree(installed.originTree, originTree)) return false;
    // A file that the user has changed since may be one that the install read.
    return !this.ignored().hasInstalls() || !this.ignored().isBehind(this.source.origin());
  }

  /** Writes the tree, the repository and the ignored files. Asks for an install if what the last one wrote is damaged. */
  private async lay(
    tree: string,
    { keepIgnored, head, holding }: ShowOptions,
  ): Promise<SetupFailure | "install" | undefined> {
    const { branch, checkout, template, originTree } = this.source;
    const { root, relocate, disk } = this;
    disk.checkOut(holding ?? (await disk.latest()), tree);
    mkdirSync(this.directory, { recursive: true });
    const refs = head?.branch ? refsOf(branch.git) : template.refs;
    writeRepository(join(root, ".git"), { ...template, refs }, head ?? { commit: branch.commitOf(tree) }, relocate);
    copyFileSync(disk.indexFile, join(root, ".git", "index"));
    const isInPlace = !!originTree && branch.find()?.checkout === checkout;
    const failure =
      (isInPlace ? unpublishedSubmodule(branch.git, originTree, tree, checkout) : undefined) ??
      showSubmodules(branch.git, tree, { root, checkout, relocate });
    if (failure || keepIgnored) return failure;
    return (await this.resetIgnored()) ? undefined : "install";
  }

  private async resetIgnored(): Promise<boolean> {
    const { observer } = this.source;
    const origin = this.source.origin();
    using progress = observer.progress();
    let [files, bytes] = [0, 0];
    const copied = await this.ignored().reset(origin, await this.untracked(), ({ size }) => {
      [files, bytes] = [files + 1, bytes + size];
      progress.post(
        `copying ignored files into the ${this.name} folder: ${counted(files, "file")}, ${byteSize(bytes)}`,
      );
    });
    if (copied?.files) observer.copied(this.name, copied);
    observer.leftOut([...origin.leftOut, ...(copied?.leftOut ?? [])]);
    // The last scan did not see the files that have just been copied.
    if (files > 0) this.disk.forgetUntracked();
    return copied !== undefined;
  }

  /** Brings back the user's ignored files, and then installs what `tree` needs beyond them. */
  private async install(tree: string, { head, holding }: ShowOptions): Promise<SetupFailure | undefined> {
    const { branch, setup, originTree, prefix, observer } = this.source;
    this.remember({ installed: undefined });
    this.ignored().forgetInstalls();
    const laid = await this.lay(tree, { head, holding });
    if (laid && laid !== "install") return laid;
    const implied = (): InstallCommand[] => (originTree ? installsBetween(branch, this.root, originTree, tree) : []);
    const commands = setup ? [{ command: setup, folder: prefix }] : [...implied(), ...this.tools.installs()];
    const refusal = commands.length > 0 ? linkedPackages(this.root, this.source.origin()) : undefined;
    const failure = refusal ?? (await runInstalls(commands, this, observer));
    if (failure) return failure;
    if (commands.length > 0) {
      // What an install does to files that git sees is no part of any tree.
      this.disk.checkOut(await this.disk.snapshot(), tree);
      await this.ignored().noteInstall(await this.untracked());
    }
    this.remember({ installed: { tree, originTree, setup: this.tools.setupDigest() } });
    return undefined;
  }

  private async untracked(): Promise<string[]> {
    return [...(await this.disk.untracked()), ...(await untrackedInSubmodules(this.root))];
  }

  private memoryFile(): string {
    return join(this.state, "copy.json");
  }

  private remember(changes: Partial<Memory>): void {
    this.memory = { madeAt: Date.now(), ...this.memory, ...changes };
    writeWhole(this.memoryFile(), JSON.stringify(this.memory));
  }
}
