import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Git, GitError } from "../system/git.ts";
import { Tail } from "../system/log.ts";
import type { Job } from "../system/processes/supervise.ts";
import { supervise } from "../system/processes/supervise.ts";
import type { Copy } from "./copies/copy.ts";
import type { LoopBranch } from "./loop-branch.ts";

/** Whether a commit here runs other programs: hooks, or one that signs it. */
export function runsPrograms(git: Git): boolean {
  const settings = git.run(["config", "--get-regexp", "^(core[.]hookspath$|hook[.]|commit[.]gpgsign$)"]).split("\n");
  // Each of our own git commands has one such setting, which turns hooks off.
  if (settings.length > 1) return true;
  const folder = join(git.folder({ shared: true }), "hooks");
  return existsSync(folder) && readdirSync(folder).some((name) => !name.endsWith(".sample"));
}

/** Brings a commit from the repository `gitDir` into that of `git`, under `ref` if one is given. */
export function fetchCommit(git: Git, gitDir: string, commit: string, ref?: string): boolean {
  const flags = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--no-recurse-submodules"];
  const settings = ["-c", "protocol.file.allow=always", "-c", "protocol.version=2"];
  return git.ask([...settings, "fetch", ...flags, gitDir, ref ? `+${commit}:${ref}` : commit]) !== undefined;
}

/** The subjects of the last few commits up to `revision`, newest first. */
export const recentSubjects = (git: Git, revision = "HEAD"): string[] =>
  git
    .ask(["log", "-n5", "--no-merges", "--no-show-signature", "--format=%s", revision, "--"])
    ?.split("\n")
    .filter(Boolean) ?? [];

export interface Committed {
  /** It is on no branch yet. Absent if a hook refused. */
  commit?: { id: string; tree: string };
  /** The output of the hook that refused. */
  refusal?: string;
  /** The hook refused the message, and not the files. */
  ofMessage?: true;
  /** The tree as the hooks left the files, without the new files that they left lying about. */
  tree: string;
}

/** Makes a commit of `tree` on top of the branch. The project's hooks run in `copy`. Any failure but a hook's is thrown. */
export async function commitTree(
  branch: LoopBranch,
  copy: Copy,
  { tree, message }: { tree: string; message: string },
  limits: Pick<Job, "timeoutMs" | "signal">,
): Promise<Committed> {
  const { git, trees } = branch;
  const [parent, env] = [branch.head(), git.identity()];
  // `git commit` would make the same commit, after looking at every file once more.
  if (!runsPrograms(git))
    return { tree, commit: { id: git.run(["commit-tree", "-p", parent, tree], { input: message, env }), tree } };

  const failure = await copy.show(tree, tree, { head: { branch: branch.name, commit: parent } });
  if (failure) return { tree, refusal: failure.excerpt };
  // git writes this file only once the pre-commit hook has passed.
  const messageFile = join(copy.root, ".git", "COMMIT_EDITMSG");
  rmSync(messageFile, { force: true });
  const output = new Tail(8000);
  const sandbox = copy.sandbox({ kind: "tool" });
  const { code, ended } = await supervise({
    ...limits,
    command: ["git", "commit", "--quiet", "--cleanup=whitespace", "--file=-"],
    cwd: copy.root,
    env: { ...copy.env, ...env },
    sandbox,
    stdin: message,
    onLine: (line) => output.add(`${line}\n`),
  });
  const said = [output.text().trim(), sandbox?.explain(output.text(), copy.root)].filter(Boolean).join("\n");
  // git exits 1 when a hook refuses, and 128 for faults of its own.
  if (code > 1 && ended !== "aborted")
    throw new GitError(`git commit ${ended === "timeout" ? "did not end in time" : "failed"}: ${said}`);

  const id = code === 0 ? new Git(copy.root).run(["rev-parse", "HEAD"]) : undefined;
  if (id && !fetchCommit(git, join(copy.root, ".git"), id))
    throw new GitError(`The commit ${id} could not be fetched from ${copy.root}.`);
  const commit = id ? { id, tree: branch.treeOf(id) } : undefined;
  const [meant, found] = [commit?.tree ?? tree, await copy.disk.snapshot()];
  const strays = trees.changes(meant, found).flatMap(({ path, status }) => (status === "added" ? path : []));
  return {
    commit,
    tree: trees.mix(found, meant, strays),
    refusal: commit ? undefined : said || "The hook gave no reason.",
    ofMessage: (!commit && existsSync(messageFile)) || undefined,
  };
}
