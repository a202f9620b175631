// The sandboxes of Claude Code and Codex cover a settings file that is not there with an empty one, and may leave it behind.

import { rmSync } from "node:fs";
import { join, posix } from "node:path";
import { lstatOf } from "../system/files.ts";
import { entriesOf } from "./copies/neighbours.ts";
import type { Turn } from "./folder.ts";
import type { Disk } from "./trees/disk.ts";

/** An empty file of such a name says nothing, unlike `.gitkeep` or `.nojekyll`. */
const COVERED =
  /^\.(?:bashrc|bash_profile|profile|zshrc|zprofile|gitconfig|gitmodules|ripgreprc|mcp\.json|idea|vscode|codex|agents|claude(?:\/.*)?)$/;

/** Removes those that were made during the turn in the project's folder, which is `prefix` in the repository. */
export function removePlaceholders(disk: Disk, prefix: string, { tree, startedAt }: Turn): void {
  const folder = join(disk.git.cwd, prefix);
  const namesIn = (below: string): string[] =>
    entriesOf(join(folder, below)).map(({ name }) => posix.join(below, name));
  const found = [...namesIn(""), ...namesIn(".claude")].filter((name) => {
    const stats = name.startsWith(".") ? lstatOf(join(folder, name)) : undefined;
    if (!stats?.isFile() || stats.size > 0 || stats.mtimeMs < startedAt) return false;
    // bubblewrap makes them read-only, whatever their names.
    return COVERED.test(name) || (stats.mode & 0o222) === 0;
  });
  const paths = found.map((name) => prefix + name);
  for (const path of paths.length > 0 ? disk.unseenAmong(tree, paths) : []) rmSync(join(disk.git.cwd, path));
}
