// Dependencies follow the manifest: which commands a folder needs after its ignored files have become the user's again.

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { CommandSpec } from "../../system/command.ts";
import { isFile, readText } from "../../system/files.ts";
import { isBelow, truePath } from "../../system/paths.ts";
import type { Env } from "../../system/runtime.ts";
import type { Folder, FolderObserver, SetupFailure } from "../folder.ts";
import { holdsPackages, toolsWrite } from "../installers/copy-needs.ts";
import type { FolderFiles } from "../installers/installs.ts";
import { installsFor, isDependencyFile } from "../installers/installs.ts";
import type { LoopBranch } from "../loop-branch.ts";
import type { Trees } from "../trees/trees.ts";
import type { Origin } from "./origin.ts";
import { relocatedCommand } from "./relocate.ts";

export interface InstallCommand {
  command: CommandSpec;
  /** From the top of the repository. */
  folder: string;
  env?: Env;
}

export const textAt = (file: string): string | undefined => (isFile(file) ? readText(file, 1e8) : undefined);

export function filesIn(root: string, isTracked?: (path: string) => boolean): FolderFiles {
  const exists = (path: string): boolean => existsSync(join(root, path));
  return {
    exists,
    text: (path) => textAt(join(root, path)),
    isIgnored: isTracked && ((path) => exists(path) && !isTracked(path)),
  };
}

/** The manifests and lock files in which two trees differ. */
export const manifestChanges = (trees: Trees, from: string, to: string): string[] =>
  trees.changedPaths(from, to).filter(isDependencyFile);

/** The installs that take the folder `root`, which holds the tree `to`, from the dependencies of `from` to its own. */
export function installsBetween(branch: LoopBranch, root: string, from: string, to: string): InstallCommand[] {
  const paths = manifestChanges(branch.trees, from, to);
  const [before, after] = [from, to].map((tree) => branch.trees.texts(tree, paths));
  return installsFor(
    paths.map((path) => ({ path, before: before?.get(path), after: after?.get(path) })),
    filesIn(root, (path) => branch.git.resolve(`${to}:${path}`) !== undefined),
  );
}

/** Whether a package manager writes `path`. Through a link it would write the user's files, so such a path is copied. */
export const isWrittenByTools = (checkout: string, path: string): boolean => toolsWrite(path, filesIn(checkout));

/** Why nothing may be installed in the copy `root`: one of its links would take the packages out of it. */
export function linkedPackages(root: string, { entries }: Origin): SetupFailure | undefined {
  const files = filesIn(root);
  const found = entries
    .entries()
    .find(
      ([path, { kind }]) =>
        (kind === "link" || kind === "shared") &&
        holdsPackages(path, files) &&
        !isBelow(root, truePath(join(root, path))),
    );
  if (!found) return undefined;
  const excerpt = `${found[0]} is a link to ${truePath(join(root, found[0]))}, which an install would change. Make it a folder of the project's own, or name it in \`workspace.omit\` and install with \`workspace.setup\`.`;
  return { command: "install", exit: 1, excerpt };
}

/** Runs `commands` in `folder` until one fails. */
export async function runInstalls(
  commands: InstallCommand[],
  folder: Pick<Folder, "root" | "env" | "relocate" | "sandbox">,
  observer: FolderObserver,
): Promise<SetupFailure | undefined> {
  for (const { command, folder: below, env } of commands) {
    const failure = await observer.install(relocatedCommand(command, folder.relocate), join(folder.root, below), {
      env: { ...folder.env, ...env },
      sandbox: folder.sandbox({ kind: "tool" }),
    });
    if (failure) return failure;
  }
  return undefined;
}
