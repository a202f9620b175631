import { GitError } from "../system/git.ts";
import { Tail } from "../system/log.ts";
import { type Job, supervise } from "../system/supervise.ts";
import type { Workspace } from "./workspace.ts";

export interface CommitResult {
  /** The output of the hook that refused the commit, if one did. */
  refusal?: string;
}

/** Commits exactly `tree` on the loop's branch, through the project's hooks. Any failure but a hook's is thrown. */
export async function commitTree(
  { git }: Workspace,
  tree: string,
  message: string,
  limits: Pick<Job, "timeoutMs" | "signal">,
): Promise<CommitResult> {
  git.run(["read-tree", "--reset", tree]);
  const output = new Tail(8000);
  const { code, ended } = await supervise({
    ...limits,
    command: ["git", "commit", "--quiet", "--cleanup=whitespace", "--file=-"],
    cwd: git.cwd,
    env: git.env,
    stdin: message,
    onLine: (line) => output.add(`${line}\n`),
  });
  const said = output.text().trim();
  if (code === 0) return {};
  // git exits 1 when a hook refuses, and 128 for faults of its own.
  if (code === 1 || ended === "aborted") return { refusal: said || "The hook gave no reason." };
  throw new GitError(`git commit ${ended === "timeout" ? "did not end in time" : "failed"}: ${said}`);
}
