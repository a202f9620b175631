import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { type Git, GitError } from "../system/git.ts";
import { Tail } from "../system/log.ts";
import { type Job, supervise } from "../system/processes/supervise.ts";
import type { Workspace } from "./workspace.ts";

export interface CommitResult {
  /** The output of the hook that refused the commit, if one did. */
  refusal?: string;
  /** Hooks may have run, so the files need not hold the tree that was given. */
  hooked: boolean;
}

/** Whether a commit here runs other programs: hooks, or one that signs it. */
function runsPrograms(git: Git): boolean {
  const settings = git.run(["config", "--get-regexp", "^(core[.]hookspath$|hook[.]|commit[.]gpgsign$)"]).split("\n");
  // Each of our own git commands has one such setting, which turns hooks off.
  if (settings.length > 1) return true;
  const folder = join(git.folder({ shared: true }), "hooks");
  return existsSync(folder) && readdirSync(folder).some((name) => !name.endsWith(".sample"));
}

/** Commits exactly `tree` on the loop's branch, through the project's hooks. Any failure but a hook's is thrown. */
export async function commitTree(
  workspace: Workspace,
  tree: string,
  message: string,
  limits: Pick<Job, "timeoutMs" | "signal">,
): Promise<CommitResult> {
  const { git, staging } = workspace;
  if (!runsPrograms(git)) {
    // `git commit` would make the same commit, after looking at every file once more.
    staging.holdFiles(tree);
    workspace.append(tree, message);
    return { hooked: false };
  }
  staging.hold(tree);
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
  if (code === 0) return { hooked: true };
  // git exits 1 when a hook refuses, and 128 for faults of its own.
  if (code === 1 || ended === "aborted") return { refusal: said || "The hook gave no reason.", hooked: true };
  throw new GitError(`git commit ${ended === "timeout" ? "did not end in time" : "failed"}: ${said}`);
}
