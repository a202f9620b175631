// A maker that works in place has the user's repository, so what it does to branches and the stash must be undone.

import type { Git } from "../../system/git.ts";
import type { GitPosition, Turn } from "../folder.ts";
import type { LoopBranch } from "../loop-branch.ts";
import { quitUnfinished } from "./unfinished.ts";

const stashesOf = (git: Git): string[] | undefined =>
  git.ask(["rev-list", "--walk-reflogs", "refs/stash", "--"])?.split("\n").filter(Boolean);

export function positionOf(branch: LoopBranch): GitPosition {
  const { git, base } = branch;
  return { head: branch.head(), baseTip: base && git.resolve(`refs/heads/${base}`), stashes: stashesOf(git) };
}

/** Checks the loop's branch out at `commit`, whatever was done to either. Touches no file. */
export function returnTo(branch: LoopBranch, commit: string): void {
  const tip = branch.find()?.commit;
  if (tip !== commit) branch.move(tip, commit);
  branch.git.run(["symbolic-ref", "HEAD", `refs/heads/${branch.name}`]);
}

/** Leaves the files as they are. Returns the refs that now hold the commits which the maker made. */
export function reclaim(branch: LoopBranch, { head, baseTip, stashes, watched }: Turn): string[] {
  const { git, base } = branch;
  const strays = new Set([git.resolve("HEAD"), branch.find()?.commit]);
  // Once the run has let go of the checkout, the user may be the one who committed, or who dropped a stash.
  const movedBase = watched && baseTip ? git.resolve(`refs/heads/${base}`) : undefined;
  // A person may also move the base branch from another checkout.
  const resetsBase =
    !!movedBase && movedBase !== baseTip && !!git.ask(["reflog", "-n200", "--format=%H", "HEAD"])?.includes(movedBase);
  if (resetsBase) strays.add(movedBase);

  const refs = [...strays].flatMap((commit) => {
    if (!commit || commit === head || commit === baseTip) return [];
    const ref = `refs/${branch.name}/commits-${commit.slice(0, 8)}`;
    git.run(["update-ref", ref, commit]);
    return [ref];
  });
  quitUnfinished(git);
  const left = new Set(watched && stashes ? stashesOf(git) : stashes);
  for (const commit of stashes?.toReversed().filter((entry) => !left.has(entry)) ?? [])
    git.attempt(["stash", "store", "-m", "Put back by Proofloop", commit]);
  returnTo(branch, head);
  if (resetsBase && baseTip) git.run(["update-ref", `refs/heads/${base}`, baseTip]);
  return refs;
}
