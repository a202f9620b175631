import { quitUnfinished } from "./unfinished.ts";
import type { Workspace } from "./workspace.ts";

export interface Position {
  head: string;
  /** The base branch's last commit. */
  baseTip?: string;
  /** The user's stash entries, newest first. */
  stashes?: string[];
}

/** Beside a worktree the stash stays the user's to pop, so it is watched only in a checkout that the loop holds. */
const stashesOf = ({ git, record }: Workspace): string[] | undefined =>
  record.isolation === "branch"
    ? git.ask(["rev-list", "--walk-reflogs", "refs/stash", "--"])?.split("\n").filter(Boolean)
    : undefined;

function restoreStashes(workspace: Workspace, stashes: string[]): void {
  const left = new Set(stashesOf(workspace));
  for (const commit of stashes.toReversed().filter((entry) => !left.has(entry)))
    workspace.git.attempt(["stash", "store", "-m", "Put back by Proofloop", commit]);
}

/** Where the loop's branch, its base and the stash point, and the tree of the loop's branch if that is checked out. */
function refsOf({ git, branch, base }: Workspace): {
  tip?: string;
  baseTip?: string;
  stash?: string;
  checkedOut?: string;
} {
  const names = [`refs/heads/${branch}`, "refs/stash", ...(base ? [`refs/heads/${base}`] : [])];
  const listed = git.run(["for-each-ref", "--format=%(refname) %(objectname) %(tree) %(HEAD)", ...names]).split("\n");
  const [own, stash, baseTip] = names.map((name) => listed.find((line) => line.startsWith(`${name} `))?.split(" "));
  return { tip: own?.[1], baseTip: baseTip?.[1], stash: stash?.[1], checkedOut: own?.[3] === "*" ? own[2] : undefined };
}

export function positionOf(workspace: Workspace): Position {
  const { tip = workspace.head(), baseTip, stash } = refsOf(workspace);
  return { head: tip, baseTip, stashes: stash ? stashesOf(workspace) : undefined };
}

/**
 * Undoes what an agent did to branches, the stash and the index, and leaves its files as they are.
 * Returns the refs that now hold the commits it made.
 */
export function reclaim(workspace: Workspace, { head, baseTip, stashes }: Position): string[] {
  const { git, branch, base } = workspace;
  const { tip, baseTip: movedBase, checkedOut } = refsOf(workspace);
  const strays = new Set([checkedOut ? tip : git.resolve("HEAD"), tip]);
  // A person may move the base branch from another checkout. Only a move made from this one is the agent's.
  const fromHere = (commit: string): boolean => !!git.ask(["reflog", "-n200", "--format=%H", "HEAD"])?.includes(commit);
  const resetBase =
    baseTip && movedBase && movedBase !== baseTip && workspace.record.isolation === "branch" && fromHere(movedBase);
  if (resetBase) strays.add(movedBase);

  const refs = [...strays].flatMap((commit) => {
    if (!commit || commit === head || commit === baseTip) return [];
    const ref = `refs/${branch}/commits-${commit.slice(0, 8)}`;
    git.run(["update-ref", ref, commit]);
    return [ref];
  });
  quitUnfinished(git);
  if (stashes) restoreStashes(workspace, stashes);
  if (checkedOut && tip === head) workspace.staging.hold(checkedOut);
  else workspace.returnTo(head);
  if (resetBase) git.run(["update-ref", `refs/heads/${base}`, baseTip]);
  return refs;
}
