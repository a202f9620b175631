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

export const RAW_FLAGS: string[] = ["-z", "--raw", "--no-renames"];

/** For `git diff-tree`, which would otherwise overlook the submodules that `.gitmodules` tells it to. */
export const WHOLE_TREES: string[] = ["-r", "--ignore-submodules=none"];

/** The records that `git diff-files` or `git diff-tree` prints with `RAW_FLAGS`. */
export function rawChanges(fields: string[]): RawChange[] {
  return Array.from({ length: fields.length / 2 }, (_, index): RawChange => {
    const [oldMode = "", mode = "", , object = "", status = ""] = (fields[2 * index] ?? "").slice(1).split(" ");
    return { path: fields[2 * index + 1] ?? "", oldMode, mode, object, status };
  });
}
