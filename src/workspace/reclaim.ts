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

export function positionOf(workspace: Workspace): Position {
  const { baseTip, stashed } = workspace.refs();
  return { head: workspace.head(), baseTip, stashes: stashed ? stashesOf(workspace) : undefined };
}

/**
 * Undoes what an agent did to branches, the stash and the index, and leaves its files as they are.
 * Returns the refs that now hold the commits it made.
 */
export function reclaim(workspace: Workspace, { head, baseTip, stashes }: Position): string[] {
  const { git, branch, base } = workspace;
  const { tip, baseTip: movedBase, checkedOut } = workspace.refs();
  const strays = new Set([checkedOut ? tip?.commit : git.resolve("HEAD"), tip?.commit]);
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
  if (checkedOut && tip?.commit === head) workspace.staging.hold(tip.tree);
  else workspace.returnTo(head);
  if (resetBase) git.run(["update-ref", `refs/heads/${base}`, baseTip]);
  return refs;
}
