import { Refusal } from "../system/errors.ts";
import type { Git } from "../system/git.ts";

const DEFAULT_BRANCHES = ["refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master"];

export function commitOf(git: Git | undefined, revision: string): string {
  if (!git) throw new Refusal(`"${revision}" names nothing, since this folder is in no git repository.`);
  const commit = git.ask(["rev-parse", "--quiet", "--verify", "--end-of-options", `${revision}^{commit}`]);
  if (commit) return commit;
  throw new Refusal(`There is no branch or commit "${revision}" here.`, "See `git branch --all`, or fetch it first.");
}

/** Where `commit` left the branch `base`. */
export function forkFrom(git: Git, commit: string, base: string): string {
  const fork = git.ask(["merge-base", commit, base]);
  if (fork) return fork;
  throw new Refusal("The work shares no history with its base.", "Name another with --base, or fetch more history.");
}

/** Where `commit` left the default branch, or else the checked-out one. Of several forks the latest counts. */
export function defaultFork(git: Git, commit: string): string {
  const defaults = DEFAULT_BRANCHES.flatMap((name) => git.resolve(name) ?? []);
  return git.ask(["merge-base", commit, ...(defaults.length > 0 ? defaults : ["HEAD"])]) ?? commit;
}
