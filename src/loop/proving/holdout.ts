// Keeps what a holdout prints and writes away from the maker.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../../system/hash.ts";
import { userStateFolder } from "../../system/user-folders.ts";
import type { Run } from "../context.ts";

/** Where a holdout's output goes. In the user's own checkout the vault is under .git, where a search would find it. */
const folderOf = ({ paths, workspace }: Run): string =>
  join(workspace.record.isolation === "branch" ? join(userStateFolder(), digest(paths.vault)) : paths.vault, "holdout");

/** Runs a holdout with a log out of sight. The files it writes go there too, and not under a ref that the ledger names. */
export async function outOfSight<Result>(
  run: Run,
  log: string,
  holdout: (logFile: string) => Promise<Result>,
): Promise<Result> {
  const { disk, trees, git } = run.workspace;
  const [logFile, before] = [join(folderOf(run), log), disk.snapshot()];
  try {
    return await holdout(logFile);
  } finally {
    const after = disk.snapshot();
    for (const { path, status } of trees.changes(before, after)) {
      const copying = { recursive: true, verbatimSymlinks: true };
      if (status !== "deleted") cpSync(join(git.cwd, path), join(`${logFile}.files`, path), copying);
    }
    if (after !== before) disk.checkOut(after, before);
  }
}
