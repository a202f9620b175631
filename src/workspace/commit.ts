import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { type Git, GitError } from "../system/git.ts";
import { Tail } from "../system/log.ts";
import { type Job, supervise } from "../system/supervise.ts";
import type { Workspace } from "./workspace.ts";

export interface CommitResult {
  /** The output of the hook that refused the commit, if one did. */
  refusal?: string;
  /** Hooks may have run, so the files need not hold the tree that was given. */
  hooked: boolean;
}

function hasHooks(git: Git): boolean {
  const settings = git.run(["config", "--get-regexp", "^(core[.]hookspath$|hook[.])"]).split("\n");
  // Each of our own git commands has one such setting, which turns hooks off.
  if (settings.length > 1) return true;
  const folder = join(git.folder({ shared: true }), "hooks");
  return existsSync(folder) && readdirSync(folder).some((name) => !name.endsWith(".sample"));
}

/** Commits exactly `tree` on the loop's branch, through the project's hooks. Any failure but a hook's is thrown. */
export async function commitTree(
  { git, staging }: Workspace,
  tree: string,
  message: string,
  limits: Pick<Job, "timeoutMs" | "signal">,
): Promise<CommitResult> {
  staging.hold(tree);
  const hooked = hasHooks(git);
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
  if (code === 0 && !hooked) staging.vouch(tree);
  if (code === 0) return { hooked };
  // git exits 1 when a hook refuses, and 128 for faults of its own.
  if (code === 1 || ended === "aborted") return { refusal: said || "The hook gave no reason.", hooked };
  throw new GitError(`git commit ${ended === "timeout" ? "did not end in time" : "failed"}: ${said}`);
}
