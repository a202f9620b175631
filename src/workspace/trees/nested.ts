// The repositories inside a folder that has none of its own. git lists each as one name, so each is asked for its files.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { lstatOf } from "../../system/files.ts";
import { Git } from "../../system/git.ts";

export interface Contents {
  /** What each repository tracks, and every other file that no rule ignores. */
  files: string[];
  /** The nested repositories at any depth, by their folders. Each ends in a slash. */
  repositories: Map<string, Git>;
}

const gitAt = (folder: string): Git => new Git(folder, { GIT_DIR: join(folder, ".git"), GIT_WORK_TREE: folder });

/** Everything in the folder of `git`, whatever its index holds. `flags` say what is ignored. */
export function contentsOf(git: Git, flags: string[]): Contents {
  const contents: Contents = { files: [], repositories: new Map() };
  const others = ["ls-files", "-z", "-o", ...flags];
  const take = (folder: string, paths: string[]): void => {
    for (const path of paths.map((own) => folder + own)) {
      if (!path.endsWith("/")) contents.files.push(path);
      else if (existsSync(join(git.cwd, path, ".git"))) enter(path);
    }
  };
  const enter = (folder: string): void => {
    const own = gitAt(join(git.cwd, folder));
    contents.repositories.set(folder, own);
    // A tracked name may be gone, or be a submodule's folder.
    const tracked = [...new Set(own.fields(["ls-files", "-z"]))].flatMap((path) => {
      const stats = lstatOf(join(own.cwd, path));
      return !stats ? [] : stats.isDirectory() ? `${path}/` : path;
    });
    take(folder, [...tracked, ...own.fields(others)]);
  };
  // With an index that has one of its files, git would take a repository for a plain folder.
  take("", git.fields(others, { env: { GIT_INDEX_FILE: join(git.folder(), "absent-index") } }));
  return contents;
}
