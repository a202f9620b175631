import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Git } from "../../system/git.ts";

/** What each git command leaves while it waits to be continued. `am` comes first, since a rebase shares its folder. */
const MARKS: [command: string, mark: string][] = [
  ["am", "rebase-apply/applying"],
  ["rebase", "rebase-apply"],
  ["rebase", "rebase-merge"],
  ["merge", "MERGE_HEAD"],
  ["cherry-pick", "CHERRY_PICK_HEAD"],
  ["revert", "REVERT_HEAD"],
];

/** The git command that is half done in this checkout, if one is. */
export function unfinishedCommand(git: Git): string | undefined {
  return MARKS.find(([, mark]) => existsSync(join(git.folder(), mark)))?.[0];
}

/** Ends such commands and touches no file. The next commit would otherwise finish them, with a parent nobody judged. */
export function quitUnfinished(git: Git): void {
  for (let left = MARKS.length; left > 0; left--) {
    const command = unfinishedCommand(git);
    if (!command) return;
    git.run([command, "--quit"]);
  }
}
