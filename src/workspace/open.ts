// Finds where a run starts from, and lays out its folders. Each is filled when it is first used.

import type { Contract } from "../contract/schema.ts";
import { messageOf, Refusal } from "../system/errors.ts";
import { Git } from "../system/git.ts";
import { matcher } from "../system/globs.ts";
import type { Paths } from "../system/loop-paths.ts";
import { once } from "../system/once.ts";
import type { CheckoutView } from "./checkout.ts";
import { absentPaths, ignoredIn, operatorFiles, viewCheckout } from "./checkout.ts";
import { isWrittenByTools } from "./copies/dependencies.ts";
import { claimHome, foldersHome } from "./copies/location.ts";
import type { Origin, OriginRules } from "./copies/origin.ts";
import { listOrigin } from "./copies/origin.ts";
import { readTemplate } from "./copies/repository.ts";
import { requireRoom } from "./copies/room.ts";
import type { Source } from "./copies/source.ts";
import type { FolderObserver } from "./folder.ts";
import { Folders } from "./folders.ts";
import type { InPlaceRequest } from "./in-place/open.ts";
import { openInPlace } from "./in-place/open.ts";
import { bytesToRefresh, refreshUntouched } from "./in-place/untouched.ts";
import { LoopBranch } from "./loop-branch.ts";
import { retireOldWorktrees } from "./old-worktrees.ts";
import { Confinement } from "./sandbox/confinement.ts";
import type { Started, StartRequest } from "./start-branch.ts";
import { startBranch } from "./start-branch.ts";
import { ignoreFlags } from "./trees/scan.ts";

export interface OpenRequest
  extends StartRequest,
    Pick<InPlaceRequest, "tree" | "byproducts" | "interrupted" | "adopt"> {
  isolation: "branch" | "worktree";
  /** How many makers work at once. */
  makers: number;
  /** When the campaign's last maker ended, in milliseconds since the epoch. */
  makersUntil?: number;
  /** The tree that the user's dependencies were installed for, if a campaign goes on in place. */
  originTree?: string;
  observer: FolderObserver;
}

export interface Opened {
  folders: Folders;
  /** What an interrupted maker left is still there to be judged. */
  resumes: boolean;
  /** Undefined where the maker works in place. */
  start?: Started & Pick<CheckoutView, "tree" | "files" | "withheld" | "editedSubmodules">;
  /** Checks that the copies fit the disk. It comes before any folder is filled. */
  reserve(): Promise<void>;
}

export function originRules({ workspace }: Contract, { prefix, repository, project }: Paths): OriginRules {
  const isLinked = matcher(workspace.link ?? [], prefix);
  return {
    isShared: (path) => isLinked(path) && !isWrittenByTools(repository?.root ?? project, path),
    isOmitted: matcher(workspace.omit ?? [], prefix),
  };
}

function sourceOf(
  contract: Contract,
  paths: Paths,
  branch: LoopBranch,
  observer: FolderObserver,
): Omit<Source, "origin"> {
  const { git } = branch;
  const home = foldersHome(paths);
  const confinement = new Confinement(contract, paths, home);
  const common = { home, checkout: git.cwd, prefix: paths.prefix, branch, confinement, observer };
  return { ...common, template: readTemplate(git), absent: absentPaths(git), setup: contract.workspace.setup };
}

function claim(home: string, paths: Paths): void {
  try {
    claimHome(home, paths);
  } catch (error) {
    throw new Refusal(
      `The loop's folder ${home} cannot be made: ${messageOf(error)}`,
      "Set PROOFLOOP_FOLDERS to a folder that you may write.",
    );
  }
}

async function openSeparate(contract: Contract, paths: Paths, git: Git, request: OpenRequest): Promise<Opened> {
  const { observer } = request;
  const branch = new LoopBranch(git, paths);
  const unseen = operatorFiles(contract, paths);
  const view = viewCheckout(git, branch, paths, unseen);
  const origin = once(() => {
    const tops = [...ignoredIn(git, ignoreFlags(paths.vault)), ...view.extras].filter((path) => !unseen.includes(path));
    return listOrigin(git.cwd, tops, originRules(contract, paths));
  });
  const source = { ...sourceOf(contract, paths, branch, observer), origin, originTree: view.tree };
  claim(source.home, paths);
  const leftBehind = await retireOldWorktrees(paths, branch, request.tree, observer);
  const start = { ...startBranch(branch, view, request), ...view };
  const folders = new Folders({
    paths,
    source,
    leftBehind,
    provesInWorkspace: contract.workspace.proveIn === "workspace",
  });
  const reserve = async (): Promise<void> => requireRoom(origin(), folders.bytesToCopy(request.makers), source.home);
  return { folders, start, resumes: request.interrupted, reserve };
}

async function openUsersFolder(contract: Contract, paths: Paths, request: OpenRequest): Promise<Opened> {
  const { observer, makersUntil } = request;
  const [home, rules] = [foldersHome(paths), originRules(contract, paths)];
  claim(home, paths);
  const leftBehind =
    paths.repository &&
    (await retireOldWorktrees(paths, new LoopBranch(new Git(paths.repository.root), paths), request.tree, observer));
  const unseen = operatorFiles(contract, paths);
  const { branch, workspace, resumes, ignored } = await openInPlace({
    ...request,
    paths,
    unseen,
    setup: contract.workspace.setup,
    confinement: new Confinement(contract, paths, home),
  });
  const live = (): Origin =>
    listOrigin(workspace.root, [...ignored(), ...workspace.disk.repositories.map((path) => path.slice(0, -1))], rules);
  const provesInWorkspace = !paths.repository || contract.workspace.proveIn === "workspace";
  const common = sourceOf(contract, paths, branch, observer);
  const source = {
    ...common,
    origin: () => workspace.untouched ?? live(),
    originTree: request.originTree ?? branch.headTree(),
  };
  // Without git the folder itself is the result, ignored files and all.
  const scratchSource = paths.repository ? source : { ...common, setup: undefined, origin: live };
  const folders = new Folders({ paths, source, scratchSource, inPlace: workspace, provesInWorkspace, leftBehind });
  const reserve = async (): Promise<void> => {
    const [origin, options] = [live(), { home, rules, observer, makersUntil }];
    if (!paths.repository) return requireRoom(origin, folders.bytesToCopy(0), home);
    requireRoom(origin, bytesToRefresh(origin, options) * (request.makers > 1 ? request.makers + 3 : 3), home);
    workspace.untouched = await refreshUntouched(origin, options);
  };
  return { folders, resumes, reserve };
}

export function openFolders(contract: Contract, paths: Paths, request: OpenRequest): Promise<Opened> {
  const { repository } = paths;
  if (!repository && contract.workspace.isolation === "worktree")
    throw new Refusal(
      "`isolation: worktree` needs a git repository, and this folder is in none.",
      "Run `git init` and commit, or remove that setting.",
    );
  return repository && request.isolation === "worktree"
    ? openSeparate(contract, paths, new Git(repository.root), request)
    : openUsersFolder(contract, paths, request);
}
