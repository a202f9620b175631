import { copyFileSync, existsSync, mkdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { writeWhole } from "../system/files.ts";
import { Git, OWN_IDENTITY } from "../system/git.ts";
import { homeOf, type Paths } from "../system/loop-paths.ts";
import { discardFolder, temporaryFolder } from "../system/paths.ts";
import { Disk } from "./trees/disk.ts";
import { Workspace } from "./workspace.ts";

const BRANCH = "copy";

/** A git hook sets these for its own repository. Left set, they would send the copy's commands there. */
export function forgetHookEnvironment(): void {
  for (const name of ["DIR", "WORK_TREE", "INDEX_FILE", "COMMON_DIR", "OBJECT_DIRECTORY", "PREFIX"]) {
    delete process.env[`GIT_${name}`];
  }
}

/**
 * A repository in a temporary folder that reads another's objects. It has no remote and shares no refs, index, hooks or
 * settings, so nothing done in it reaches the original.
 */
export class Copy {
  readonly git: Git;
  /** Leaves the folder in place for a person to look at. */
  keep = false;
  private readonly folder: string = temporaryFolder("proofloop-copy-");
  private readonly original: Paths;

  /** Without `source` the repository starts empty. */
  constructor(original: Paths, source: Git | undefined) {
    this.original = original;
    this.git = new Git(join(this.folder, "work", basename(original.repository?.root ?? original.project)));
    mkdirSync(this.git.cwd, { recursive: true });
    const format = source ? [`--object-format=${source.run(["rev-parse", "--show-object-format"])}`] : [];
    this.git.run(["init", "--quiet", "--template=", ...format]);
    if (source) this.borrowHistory(source);
  }

  /** Turns the original's files as they are now, staged or not, into a commit of this copy's. */
  commitUncommitted(source: Git | undefined, unseen: string[]): string {
    const { project } = this.original;
    const git = source
      ? source.with({ GIT_OBJECT_DIRECTORY: this.gitPath("objects") })
      : new Git(project, { GIT_DIR: this.gitPath(""), GIT_WORK_TREE: project });
    const listed = source?.fields(["ls-files", "-z", "-t"]) ?? [];
    const sparse = listed.filter((line) => line.startsWith("S ")).map((line) => line.slice(2));
    const disk = new Disk(git, this.folder, [...unseen, ...sparse.filter((path) => !existsSync(join(git.cwd, path)))]);
    const head = source?.resolve("HEAD^{commit}");
    disk.track(head ?? this.emptyTree());
    disk.pinIgnoreRules();
    // A file that was staged by force is work, though a rule ignores it.
    const staged = source?.fields([
      "diff-index",
      "-z",
      "--cached",
      "--name-only",
      "--diff-filter=A",
      head ?? this.emptyTree(),
    ]);
    const tree = disk.trees.including(disk.snapshot(), staged?.filter((path) => !unseen.includes(path)) ?? []);
    if (head && tree === this.treeOf(head)) return head;
    const parent = head ? ["-p", head] : [];
    return this.git.run(["commit-tree", "--no-gpg-sign", ...parent, "-m", "Uncommitted work", tree], {
      env: OWN_IDENTITY,
    });
  }

  treeOf(commit: string): string {
    return this.git.run(["rev-parse", `${commit}^{tree}`]);
  }

  emptyTree(): string {
    return this.git.run(["mktree"], { input: "" });
  }

  /** Writes the files of `commit`, and makes a workspace of them. */
  checkOut(commit: string): Workspace {
    const { git, original } = this;
    git.run(["checkout", "--quiet", "--force", "-B", BRANCH, commit]);
    const project = join(git.cwd, original.prefix.slice(0, -1));
    const vault = join(this.folder, "vault");
    for (const folder of [project, vault]) mkdirSync(folder, { recursive: true });
    const repository = { root: git.cwd, gitDir: this.gitPath("") };
    const paths = { ...original, project, repository, home: homeOf(project, original.name), vault };
    const disk = new Disk(git, vault, []);
    disk.track(commit);
    disk.pinIgnoreRules();
    return new Workspace({ paths, isolation: "worktree", git, disk, branch: BRANCH });
  }

  [Symbol.dispose](): void {
    if (!this.keep) discardFolder(this.folder);
  }

  private gitPath(path: string): string {
    return join(this.git.cwd, ".git", path);
  }

  private borrowHistory(source: Git): void {
    const there = (path: string): string => resolve(source.cwd, source.run(["rev-parse", "--git-path", path]));
    writeWhole(this.gitPath("objects/info/alternates"), `${there("objects")}\n`);
    for (const path of ["shallow", "info/exclude", "info/attributes"].filter((name) => existsSync(there(name)))) {
      mkdirSync(dirname(this.gitPath(path)), { recursive: true });
      copyFileSync(there(path), this.gitPath(path));
    }
    // Builds often take their version from a tag.
    const tags = source.raw(["for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"]);
    writeWhole(this.gitPath("packed-refs"), tags);
  }
}
