// Dependencies follow the manifest: which commands a folder needs after its ignored files have become the user's again.

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { CommandSpec } from "../../system/command.ts";
import { isFile, readText } from "../../system/files.ts";
import type { Env } from "../../system/runtime.ts";
import type { Folder, FolderObserver, SetupFailure } from "../folder.ts";
import { installsFor, isDependencyFile } from "../installers/installs.ts";
import type { LoopBranch } from "../loop-branch.ts";
import type { Trees } from "../trees/trees.ts";
import { relocatedCommand } from "./relocate.ts";

export interface InstallCommand {
  command: CommandSpec;
  /** From the top of the repository. */
  folder: string;
  env?: Env;
}

/** The manifests and lock files in which two trees differ. */
export const manifestChanges = (trees: Trees, from: string, to: string): string[] =>
  trees.changedPaths(from, to).filter(isDependencyFile);

/** The installs that take the folder `root`, which holds the tree `to`, from the dependencies of `from` to its own. */
export function installsBetween(branch: LoopBranch, root: string, from: string, to: string): InstallCommand[] {
  const paths = manifestChanges(branch.trees, from, to);
  const [before, after] = [from, to].map((tree) => branch.trees.texts(tree, paths));
  const exists = (path: string): boolean => existsSync(join(root, path));
  return installsFor(
    paths.map((path) => ({ path, before: before?.get(path), after: after?.get(path) })),
    {
      exists,
      text: (path) => (isFile(join(root, path)) ? readText(join(root, path), 1e8) : undefined),
      isIgnored: (path) => exists(path) && branch.git.resolve(`${to}:${path}`) === undefined,
    },
  );
}

/** Runs `commands` in `folder` until one fails. */
export async function runInstalls(
  commands: InstallCommand[],
  folder: Pick<Folder, "root" | "env" | "relocate">,
  observer: FolderObserver,
): Promise<SetupFailure | undefined> {
  for (const { command, folder: below, env } of commands) {
    const failure = await observer.install(relocatedCommand(command, folder.relocate), join(folder.root, below), {
      ...folder.env,
      ...env,
    });
    if (failure) return failure;
  }
  return undefined;
}
