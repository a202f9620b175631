// A copy has the submodules that the user has checked out, each at the commit that the tree names.

import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { Git } from "../../system/git.ts";
import type { SetupFailure } from "../folder.ts";
import { untrackedIn } from "../trees/scan.ts";
import { declaredSubmodules, submodulesIn } from "./gitmodules.ts";
import type { Relocate } from "./relocate.ts";
import { readTemplate, writeRepository } from "./repository.ts";

function gitlinksIn(git: Git, tree: string, paths: string[]): Map<string, string> {
  const entries =
    paths.length > 0 ? git.fields(["--literal-pathspecs", "ls-tree", "-z", "--full-tree", tree, "--", ...paths]) : [];
  return new Map(
    entries.flatMap((entry): [string, string][] => {
      const [, commit, path] = /^160000 commit (\w+)\t(.*)$/s.exec(entry) ?? [];
      return commit && path ? [[path, commit]] : [];
    }),
  );
}

const failureOf = (path: string, commit: string, said: string): SetupFailure => ({
  command: `git submodule update ${path}`,
  exit: 1,
  excerpt: `No clone could get the commit ${commit} of the submodule ${path}.\n${said.trim()}`,
});

/** `theirs` is the same folder in the user's checkout. */
function showSubmodule(folder: string, theirs: string, commit: string, relocate: Relocate): string | undefined {
  mkdirSync(folder, { recursive: true });
  writeRepository(join(folder, ".git"), readTemplate(new Git(theirs)), { commit }, relocate);
  const git = new Git(folder, { GIT_TERMINAL_PROMPT: "0" });
  const fetched = git.resolve(`${commit}^{tree}`) ? undefined : git.attempt(["fetch", "--quiet", "origin", commit]);
  if (fetched?.status) return fetched.stderr;
  // With the files' times in the index, only what differs is written.
  git.run(["read-tree", commit]);
  git.attempt(["update-index", "-q", "--refresh"]);
  git.run(["read-tree", "--reset", "-u", commit]);
  return undefined;
}

export interface SubmodulePlace {
  /** The copy, and the same folder in the user's checkout. */
  root: string;
  checkout: string;
  relocate: Relocate;
}

/** Refuses a submodule's commit that `tree` has gained since `origin`, and that only the user's checkout has. */
export function unpublishedSubmodule(
  git: Git,
  origin: string,
  tree: string,
  checkout: string,
): SetupFailure | undefined {
  const paths = submodulesIn(checkout);
  const before = gitlinksIn(git, origin, paths);
  for (const [path, commit] of gitlinksIn(git, tree, paths)) {
    if (before.get(path) === commit) continue;
    const holders = new Git(join(checkout, path)).ask([
      "for-each-ref",
      "--count=1",
      "--contains",
      commit,
      "refs/remotes",
    ]);
    if (holders === "") return failureOf(path, commit, "No branch of its remotes has it.");
  }
  return undefined;
}

/** Checks out the submodules of `tree`, which the copy holds and `git` can read. */
export function showSubmodules(
  git: Git,
  tree: string,
  { root, checkout, relocate }: SubmodulePlace,
): SetupFailure | undefined {
  const known = new Set(declaredSubmodules(root).length > 0 ? declaredSubmodules(checkout) : []);
  for (const [path, commit] of gitlinksIn(git, tree, declaredSubmodules(root))) {
    const [folder, theirs] = [join(root, path), join(checkout, path)];
    if (existsSync(join(theirs, ".git"))) {
      const said = showSubmodule(folder, theirs, commit, relocate);
      if (said !== undefined) return failureOf(path, commit, said);
      const nested = showSubmodules(new Git(folder), commit, { root: folder, checkout: theirs, relocate });
      if (nested) return nested;
    } else if (!known.has(path)) {
      const update = ["submodule", "update", "--quiet", "--init", "--recursive", "--force", "--", path];
      const { status, stderr } = new Git(root, { GIT_TERMINAL_PROMPT: "0" }).attempt(update);
      if (status !== 0) return failureOf(path, commit, stderr);
    }
  }
  return undefined;
}

/** What lies inside the submodules below `root` and is not tracked there. */
export async function untrackedInSubmodules(root: string): Promise<string[]> {
  const found: string[] = [];
  for (const path of submodulesIn(root)) {
    const folder = join(root, path);
    const inside = [...(await untrackedIn(new Git(folder))), ...(await untrackedInSubmodules(folder))];
    found.push(...inside.map((entry) => `${path}/${entry}`));
  }
  return found;
}
