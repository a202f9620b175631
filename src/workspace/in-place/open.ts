// Takes the user's own folder as the workspace, without disturbing their uncommitted work.

import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { Refusal } from "../../system/errors.ts";
import { readTextIfPresent, writeWhole } from "../../system/files.ts";
import { Git } from "../../system/git.ts";
import type { Paths } from "../../system/loop-paths.ts";
import { isSecretFile } from "../../system/secret-files.ts";
import { firstFew } from "../../system/text.ts";
import { branchOf, branchStart, currentBranch, headOf } from "../branch.ts";
import { absentPaths, ignoredIn } from "../checkout.ts";
import { LoopBranch } from "../loop-branch.ts";
import { Disk } from "../trees/disk.ts";
import { KeptPermissions } from "../trees/kept-permissions.ts";
import { ignoreFlags, liesUnder } from "../trees/scan.ts";
import { seeingModes } from "./file-modes.ts";
import { ignoredWithoutGit } from "./ignored-without-git.ts";
import { returnTo } from "./reclaim.ts";
import type { Shown } from "./shown.ts";
import { personsPaths, readShown } from "./shown.ts";
import { SnapshotStore } from "./snapshot-store.ts";
import { unfinishedCommand } from "./unfinished.ts";
import type { InPlaceParts } from "./workspace.ts";
import { InPlaceWorkspace } from "./workspace.ts";

export interface InPlaceRequest extends Pick<InPlaceParts, "paths" | "setup" | "confinement" | "observer"> {
  /** The operator's files. */
  unseen: string[];
  /** The campaign's tree and its base branch, as the ledger has them. */
  tree?: string;
  base?: string;
  /** Paths that checks write. */
  byproducts: Set<string>;
  /** A maker was at work when the last run ended, so the files are its own. */
  interrupted: boolean;
  /** The last campaign goes on. */
  ongoing: boolean;
  fresh: boolean;
  /** Uncommitted work is an interactive agent's, and stays where it is. */
  adopt: boolean;
}

export interface OpenedInPlace {
  branch: LoopBranch;
  workspace: InPlaceWorkspace;
  /** The files are still as the interrupted maker left them. */
  resumes: boolean;
  /** The ignored files and folders. */
  ignored(): string[];
}

/** Refuses if the files differ from `head` in a way that is not the loop's own. */
function requireClean(
  { trees, git }: LoopBranch,
  { staging }: InPlaceWorkspace,
  head: string,
  found: string,
  shown: Shown,
  request: InPlaceRequest,
): void {
  const unfinished = unfinishedCommand(git);
  if (unfinished)
    throw new Refusal(`A \`git ${unfinished}\` is half done in ${git.cwd}.`, "Finish it, or give it up with --abort.");
  const changes = trees.changes(head, found);
  const persons = request.tree ? new Set(personsPaths(trees, shown, found)) : undefined;
  // Once such a file has been committed it is like any other.
  const output = new Set(
    changes.flatMap(({ path, status }) => (status === "added" && request.byproducts.has(path) ? path : [])),
  );
  const foreign = [...new Set([...changes.map(({ path }) => path), ...staging.against(head)])].filter(
    (path) => (persons?.has(path) ?? true) && !output.has(path) && !request.unseen.includes(path),
  );
  if (foreign.length === 0 || request.adopt) return;
  throw new Refusal(
    `There is uncommitted work in ${git.cwd}: ${firstFew(foreign, 5)}.`,
    "Commit or stash it, or leave it where it is by setting `workspace: { isolation: worktree }` in the contract.",
  );
}

/** Moves the checkout, which holds `found` on top of the commit `head`, to where the loop's branch starts. */
function enterBranch(
  branch: LoopBranch,
  { disk, staging }: InPlaceWorkspace,
  head: string,
  found: string,
  { fresh, adopt }: InPlaceRequest,
): void {
  const { git, trees } = branch;
  const elsewhere = branch.find()?.checkout;
  if (elsewhere && existsSync(elsewhere)) {
    const next = "Switch that checkout to another branch, or give this loop another `name` in the contract.";
    throw new Refusal(`The branch ${branch.name} is checked out in ${elsewhere}.`, next);
  }
  // An interactive agent's files must not change under it, so the branch starts where the agent is.
  const { commit, retire } = branchStart(git, branch.name, head, fresh || adopt);
  if (retire) git.run(["update-ref", retire.ref, retire.tip]);
  if (commit !== head) {
    const unfinished = trees.changedPaths(head, found);
    if (unfinished.length > 0) branch.keep(found, "unfinished", head);
    const touched = new Set(trees.changedPaths(head, commit));
    const carried = fresh || unfinished.some((path) => touched.has(path)) ? [] : unfinished;
    disk.checkOut(found, trees.mix(branch.treeOf(commit), found, carried));
  }
  returnTo(branch, commit);
  staging.hold(branch.headTree());
}

/** The user's ignored files and folders as they were before the maker, which may have removed their rules since. */
function sparedIn(
  paths: Paths,
  list: () => string[],
  { resumes, ongoing }: { resumes: boolean; ongoing: boolean },
): { isSpared(path: string): boolean; note(): void } {
  const file = join(paths.vault, "spared.json");
  let spared = new Set<string>(JSON.parse(readTextIfPresent(file, 1e9) ?? "[]"));
  return {
    isSpared: (path) => spared.has(path) || liesUnder(path, spared),
    note() {
      if (resumes) return;
      spared = new Set([...(ongoing ? spared : []), ...list()]);
      writeWhole(file, JSON.stringify([...spared]));
    },
  };
}

export async function openInPlace(request: InPlaceRequest): Promise<OpenedInPlace> {
  const { paths, unseen } = request;
  const store = paths.repository ? undefined : new SnapshotStore(paths);
  store?.open(branchOf(paths.name));
  const git = store?.git ?? seeingModes(new Git(paths.repository?.root ?? ""), request.tree);
  const branch = new LoopBranch(git, paths);
  const [current, head] = [currentBranch(git), headOf(git)];
  const [onBranch, headTree] = [current === branch.name, branch.treeOf(head)];
  if (!store) branch.base = onBranch ? request.base : current;

  const resumes = onBranch && request.interrupted;
  const known = [readShown(paths), request.tree ? { tree: request.tree } : undefined].find(
    (shown) => shown && branch.has(shown.tree),
  );
  const shown = known ?? { tree: headTree };
  const entersRepositories = store?.entersRepositories(!resumes);
  const listIgnored = entersRepositories ? ignoredWithoutGit : ignoredIn;
  // An interactive agent's work cannot be told from the user's, and an env file that no rule ignores must not land with it.
  const secretFiles = (): string[] =>
    disk.git
      .fields(["ls-files", "-z", "-o", ...ignoreFlags(paths.vault)])
      .filter((path) => isSecretFile(basename(path)));
  const ignored = (): string[] =>
    [...listIgnored(disk.git, ignoreFlags(paths.vault)), ...(request.adopt && !store ? secretFiles() : [])].filter(
      (path) => !unseen.includes(path),
    );
  const spared = sparedIn(paths, ignored, { resumes, ongoing: request.ongoing });
  const permissions = new KeptPermissions(git.cwd, paths.vault);
  const disk = new Disk(git, branch.trees, {
    permissions,
    state: paths.vault,
    unseen,
    isSpared: spared.isSpared,
    entersRepositories,
    absent: store ? [] : absentPaths(git),
  });
  // A file that the loop left is tracked though a rule ignores it. One that a person has committed since is too.
  const committed =
    resumes || store
      ? []
      : branch.trees.changes(shown.tree, headTree).flatMap(({ path, status }) => (status !== "deleted" ? path : []));
  disk.track(onBranch ? branch.trees.mix(shown.tree, headTree, committed) : headTree);
  spared.note();
  const workspace = new InPlaceWorkspace({ ...request, branch, disk, shown, store, permissions });
  const opened = { branch, workspace, resumes, ignored };
  if (resumes) return opened;

  const found = await disk.snapshot();
  permissions.note(disk.git.fields(["ls-files", "-z"]));
  if (store) {
    // With nothing to commit to, what a person changed between runs is history already.
    const tree = branch.trees.mix(headTree, found, personsPaths(branch.trees, shown, found));
    if (tree !== headTree)
      branch.move(head, git.run(["commit-tree", "-p", head, "-m", "The folder as it was found", tree]));
    return opened;
  }
  requireClean(branch, workspace, headTree, found, shown, request);
  if (!onBranch) enterBranch(branch, workspace, head, found, request);
  return opened;
}
