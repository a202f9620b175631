import type { Git } from "../../system/git.ts";

/** The mode of an entry that is another repository's commit. */
export const SUBMODULE = "160000";

export interface RawChange {
  path: string;
  oldMode: string;
  mode: string;
  object: string;
  /** git's letter, such as `A`, `M` or `D`. */
  status: string;
}

/** The records of `git diff-files` or `git diff-tree`. */
export function rawDiff(git: Git, command: "diff-files" | "diff-tree", args: string[] = []): RawChange[] {
  const fields = git.fields([command, "-z", "--raw", "--no-renames", ...args]);
  return Array.from({ length: fields.length / 2 }, (_, index): RawChange => {
    const [oldMode = "", mode = "", , object = "", status = ""] = (fields[2 * index] ?? "").slice(1).split(" ");
    return { path: fields[2 * index + 1] ?? "", oldMode, mode, object, status };
  });
}
