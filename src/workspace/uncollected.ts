// A maker's files that no run has collected yet, as after a crash, outlive the removal of their folder.

import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { entriesIn, isFile, readTextIfPresent, writeWhole } from "../system/files.ts";
import { Git } from "../system/git.ts";
import { pathsOf } from "../system/loop-paths.ts";
import { headOf } from "./branch.ts";
import { absentPaths } from "./checkout.ts";
import { IgnoredFiles } from "./copies/ignored-files.ts";
import type { Owner } from "./copies/location.ts";
import { rootWithin } from "./copies/neighbours.ts";
import { LoopBranch } from "./loop-branch.ts";
import { Disk } from "./trees/disk.ts";

const fileOf = (vault: string): string => join(vault, "uncollected.json");

/** The tree that each turn left, by the turn's id. */
export const uncollectedIn = (vault: string): Record<string, string> =>
  JSON.parse(readTextIfPresent(fileOf(vault)) ?? "{}");

/** Saves the files of each maker's folder in `home` under a ref, where the next run finds them. */
export async function saveUncollected(home: string, { project, name, vault }: Owner): Promise<void> {
  const paths = existsSync(project) ? pathsOf(project, name) : undefined;
  if (!paths?.repository || paths.vault !== vault) return;
  const branch = new LoopBranch(new Git(paths.repository.root), paths);
  const saved: Record<string, string> = {};
  for (const state of entriesIn(join(home, "state"))) {
    const { tree, turn }: { tree?: string; turn?: string } = JSON.parse(
      (isFile(state) ? "" : readTextIfPresent(join(state, "turn.json"))) || "{}",
    );
    const root = rootWithin(join(home, basename(state)), paths.repository.root);
    if (!tree || !branch.has(tree) || !existsSync(root)) continue;
    const ignored = new IgnoredFiles({ root, state, checkout: paths.repository.root });
    const git = new Git(root, { GIT_DIR: branch.git.folder(), GIT_WORK_TREE: root });
    const disk = new Disk(git, branch.trees, {
      state,
      absent: absentPaths(branch.git),
      isSpared: (path) => ignored.isUsers(path),
    });
    disk.track(tree);
    const found = await disk.snapshot();
    if (found === tree) continue;
    branch.keep(found, `removed-${basename(state)}`, branch.find()?.commit ?? headOf(branch.git));
    if (turn) saved[turn] = found;
  }
  if (Object.keys(saved).length > 0) writeWhole(fileOf(vault), JSON.stringify(saved));
}
