import type { Git } from "../../system/git.ts";
import { GitError } from "../../system/git.ts";
import { fitsCommandLine } from "./blobs.ts";

/** The files of `tree` that have one of `texts` in their content or their name. Binary files count. */
export function filesHolding(git: Git, tree: string, texts: string[], among?: string[]): string[] {
  if (texts.length === 0 || among?.length === 0) return [];
  const flags = ["-lazF", "--no-color", "--no-recurse-submodules", "--full-name", "-f", "-"];
  const where = [tree, "--", ...(among && fitsCommandLine(among) ? among : [])];
  // The texts go through standard input, since a command line is public.
  const { status, stdout, stderr } = git.attempt(["--literal-pathspecs", "grep", ...flags, ...where], {
    input: texts.join("\n"),
  });
  if (status !== 0 && status !== 1) throw new GitError(`git grep failed: ${stderr.trim()}`);
  const holding = new Set(stdout.split("\0").map((name) => name.slice(tree.length + 1)));
  const paths = among ?? git.fields(["ls-tree", "-z", "-r", "--name-only", "--full-tree", tree]);
  return paths.filter((path) => holding.has(path) || texts.some((text) => path.includes(text)));
}
