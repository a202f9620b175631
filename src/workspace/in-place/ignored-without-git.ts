import type { Git } from "../../system/git.ts";
import { ignoredIn } from "../checkout.ts";
import { contentsOf } from "../trees/nested.ts";

/** The ignored files and folders of a project without git. Inside a repository that it holds, that one's rules count. */
export function ignoredWithoutGit(store: Git, flags: string[]): string[] {
  const repositories = [...contentsOf(store, flags).repositories];
  const outside = ignoredIn(store, flags).filter((path) => !repositories.some(([folder]) => path.startsWith(folder)));
  const inside = repositories.flatMap(([folder, git]) => ignoredIn(git, flags).map((path) => folder + path));
  return [...new Set([...outside, ...inside])];
}
