// The hooks that `git merge` would run.

import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { readText } from "../../system/files.ts";
import { Git } from "../../system/git.ts";
import { Tail } from "../../system/log.ts";
import { type Job, supervise } from "../../system/processes/supervise.ts";
import { which } from "../../system/processes/which.ts";
import { runsPrograms } from "../commit.ts";
import type { Copy } from "../copies/copy.ts";

export type Limits = Pick<Job, "timeoutMs" | "signal" | "env">;

/** Runs a hook of the checkout at `root`, if it has that hook. Returns its output if it fails. */
export async function runHook(root: string, [name, ...args]: string[], limits: Limits): Promise<string | undefined> {
  const git = new Git(root);
  // The last value is our own, which turns hooks off.
  const configured = git.run(["config", "--type=path", "--get-all", "core.hooksPath"]).split("\n").at(-2);
  const hook = which(resolve(root, configured ?? join(git.folder({ shared: true }), "hooks"), name ?? ""), root);
  if (!hook) return undefined;
  const output = new Tail(4000);
  const onLine = (line: string): void => output.add(`${line}\n`);
  const { code } = await supervise({ ...limits, command: [hook, ...args], cwd: root, onLine });
  limits.signal?.throwIfAborted();
  return code === 0 ? undefined : `The ${name} hook exited ${code}.\n${output.text()}`.trim();
}

/** Puts a merge commit before the project's hooks in `copy`. The result is the message as they left it, or their refusal. */
export async function askHooks(
  git: Git,
  copy: Copy,
  merge: { tree: string; into: string; head: string; tip: string; message: string },
  limits: Limits,
): Promise<{ message: string } | { refusal: string }> {
  const { tree, into, head, tip, message } = merge;
  if (!runsPrograms(git)) return { message };
  const failure = await copy.show(tree, tree, { head: { branch: into, commit: head } });
  if (failure) return { refusal: failure.excerpt };
  const file = join(copy.root, ".git", "MERGE_MSG");
  writeFileSync(file, message);
  writeFileSync(join(copy.root, ".git", "MERGE_HEAD"), `${tip}\n`);
  for (const hook of [["pre-merge-commit"], ["prepare-commit-msg", file, "merge"], ["commit-msg", file]]) {
    const refusal = await runHook(copy.root, hook, { ...limits, env: copy.env });
    if (refusal) return { refusal };
  }
  return { message: readText(file) };
}
