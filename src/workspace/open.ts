import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Contract } from "../contract/schema.ts";
import { Refusal } from "../system/errors.ts";
import { Git } from "../system/git.ts";
import type { Paths } from "../system/loop-paths.ts";
import { firstFew } from "../system/text.ts";
import { branchOf, branchStart, checkoutOf, currentBranch, headOf } from "./branch.ts";
import { SnapshotStore } from "./snapshot-store.ts";
import { STEERING_FILE, STOP_FILE } from "./stop-request.ts";
import { Disk } from "./trees/disk.ts";
import { seeingModes } from "./trees/file-modes.ts";
import { unfinishedCommand } from "./unfinished.ts";
import { Workspace } from "./workspace.ts";

/** What the ledger knows of the workspace. */
export interface Memory {
  /** The tree as the loop last saw it. Uncommitted work that matches it is the loop's own. */
  tree?: string;
  base?: string;
  /** Paths that checks write. */
  byproducts: Set<string>;
  /** A run died during an iteration. `head` is where the branch must still be, unless the maker was at work. */
  crash?: { head?: string };
  fresh: boolean;
  /** Uncommitted work is an interactive agent's, and stays where it is. */
  adopt?: boolean;
}

/** The operator's files, which may change at any time and are never part of the work. */
const operatorFiles = (contract: Contract, paths: Paths): string[] =>
  [basename(contract.file), STEERING_FILE, STOP_FILE].map((name) => paths.prefix + name);

/** Refuses if the files differ from `head` in a way that is not the loop's own. Returns their tree. */
function requireClean(
  { git, staging, disk, trees, record }: Workspace,
  head: string,
  unseen: string[],
  memory: Memory,
): string {
  const unfinished = unfinishedCommand(git);
  if (unfinished)
    throw new Refusal(`A \`git ${unfinished}\` is half done in ${git.cwd}.`, "Finish it, or give it up with --abort.");
  disk.track(head);
  disk.pinIgnoreRules();
  const now = disk.snapshot();
  const known = memory.tree && git.resolve(`${memory.tree}^{tree}`);
  const notOwn = known ? new Set(trees.changedPaths(known, now)) : undefined;
  const changes = trees.changes(head, now);
  const edited = changes.map(({ path }) => path);
  // Once such a file has been committed it is like any other.
  const byproducts = new Set(
    changes.flatMap(({ path, status }) => (status === "added" && memory.byproducts.has(path) ? path : [])),
  );
  const staged = staging.against(git.run(["rev-parse", `${head}^{tree}`]));
  const isForeign = (path: string): boolean =>
    (notOwn?.has(path) ?? true) && !byproducts.has(path) && !unseen.includes(path);
  const foreign = [...new Set([...edited, ...staged])].filter(isForeign);
  if (foreign.length === 0 || memory.adopt) return now;
  const listed = firstFew(foreign, 5);
  const elsewhere =
    record.isolation === "branch"
      ? ", or leave it where it is by setting `workspace: { isolation: worktree }` in the contract"
      : "";
  throw new Refusal(`There is uncommitted work in ${git.cwd}: ${listed}.`, `Commit or stash it${elsewhere}.`);
}

function requireFree(git: Git, branch: string, here: string): void {
  const checkout = checkoutOf(git, branch);
  if (!checkout || resolve(checkout) === here) return;
  const next = "Switch that checkout to another branch, or give this loop another `name` in the contract.";
  throw new Refusal(`The branch ${branch} is checked out in ${checkout}.`, next);
}

/** Moves the workspace, which holds `now` on top of `head`, to where its branch starts. */
function enterBranch(workspace: Workspace, head: string, now: string, from: string, memory: Memory): void {
  const { git, disk, trees, branch } = workspace;
  // An interactive agent's files must not change under it, so the branch starts where the agent is.
  const { commit, retire } = branchStart(git, branch, from, memory.fresh || memory.adopt === true);
  if (commit === head && currentBranch(git) === branch) return;
  const unfinished = trees.changedPaths(head, now);
  if (retire) git.run(["update-ref", retire.ref, retire.tip]);
  if (commit !== head) {
    if (unfinished.length > 0) workspace.keep(now, "unfinished", head);
    const touched = new Set(trees.changedPaths(head, commit));
    const carried = memory.fresh || unfinished.some((path) => touched.has(path)) ? [] : unfinished;
    disk.checkOut(now, trees.mix(git.run(["rev-parse", `${commit}^{tree}`]), now, carried));
    disk.repinIgnoreRules(Date.now());
  }
  workspace.returnTo(commit);
}

/** Takes the files as a crashed iteration left them, if they are still that iteration's. */
function resumeCrash(workspace: Workspace, head: string, { crash, tree }: Memory): boolean {
  if (!crash || (crash.head ?? head) !== head) return false;
  workspace.disk.track(tree ?? head);
  workspace.disk.pinIgnoreRules({ unlessPinned: true });
  workspace.asCrashed = true;
  return true;
}

function openBranch(contract: Contract, paths: Paths, git: Git, memory: Memory): Workspace {
  const [branch, current, head] = [branchOf(paths.name), currentBranch(git), headOf(git)];
  const unseen = operatorFiles(contract, paths);
  const disk = new Disk(git, paths.vault, unseen);
  const base = current === branch ? memory.base : current;
  const workspace = new Workspace({ paths, isolation: "branch", git, disk, branch, base });
  if (current !== branch) {
    requireFree(git, branch, git.cwd);
    enterBranch(workspace, head, requireClean(workspace, head, unseen, memory), head, memory);
  } else if (!resumeCrash(workspace, head, memory)) requireClean(workspace, head, unseen, memory);
  return workspace;
}

function openWorktree(paths: Paths, main: Git, memory: Memory): Workspace {
  const [branch, folder] = [branchOf(paths.name), join(paths.home, "worktree")];
  requireFree(main, branch, folder);
  const remembered = !memory.fresh && memory.base && main.resolve(`refs/heads/${memory.base}`);
  const base = remembered ? memory.base : currentBranch(main);
  const from = remembered || headOf(main);
  if (!existsSync(join(folder, ".git"))) {
    const existing = main.resolve(`refs/heads/${branch}`);
    main.run([
      "worktree",
      "add",
      "--quiet",
      "--force",
      ...(existing ? [folder, branch] : ["-b", branch, folder, from]),
    ]);
  }
  const git = seeingModes(new Git(folder), memory.tree);
  const workspace = new Workspace({
    paths,
    isolation: "worktree",
    git,
    disk: new Disk(git, paths.vault, []),
    branch,
    base,
  });
  const head = headOf(git);
  if (resumeCrash(workspace, head, memory)) return workspace;
  enterBranch(workspace, head, requireClean(workspace, head, [], memory), from, memory);
  return workspace;
}

function openFolder(contract: Contract, paths: Paths, memory: Memory): Workspace {
  const [store, branch] = [new SnapshotStore(paths), branchOf(paths.name)];
  store.open(branch);
  const { git } = store;
  const disk = new Disk(git, paths.vault, operatorFiles(contract, paths));
  const workspace = new Workspace({ paths, isolation: "none", git, disk, branch, store });
  if (resumeCrash(workspace, workspace.head(), memory)) return workspace;
  disk.track((memory.tree && git.resolve(`${memory.tree}^{tree}`)) ?? workspace.head());
  disk.pinIgnoreRules();
  const now = disk.snapshot();
  // With nothing to commit to, what a person changed between runs is history already.
  if (now !== memory.tree) {
    workspace.returnTo(git.run(["commit-tree", "-p", workspace.head(), "-m", "The folder as it was found", now]));
  }
  return workspace;
}

/** Puts the workspace on the loop's branch, without disturbing anyone's uncommitted work. */
export function openWorkspace(contract: Contract, paths: Paths, memory: Memory): Workspace {
  const { repository } = paths;
  const apart = contract.workspace.isolation === "worktree";
  if (!repository && apart) {
    throw new Refusal(
      "`isolation: worktree` needs a git repository, and this folder is in none.",
      "Run `git init` and commit, or remove that setting.",
    );
  }
  if (!repository) return openFolder(contract, paths, memory);
  const git = new Git(repository.root);
  return apart ? openWorktree(paths, git, memory) : openBranch(contract, paths, seeingModes(git, memory.tree), memory);
}
