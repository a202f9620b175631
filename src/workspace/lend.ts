import { existsSync, mkdirSync, readdirSync, readlinkSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Git } from "../system/git.ts";
import { linkTo } from "../system/paths.ts";

const DEPENDENCIES = ["node_modules", ".venv", "venv", "vendor"];

/**
 * Links entry by entry, so that an install in the copy replaces links and not what they point to. A link is made
 * again as it is: a relative one to a package of the same repository then finds the copy's.
 */
function linkEntries(from: string, to: string): void {
  mkdirSync(to, { recursive: true });
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [source, target] = [join(from, entry.name), join(to, entry.name)];
    if (entry.isSymbolicLink()) symlinkSync(readlinkSync(source), target, "junction");
    else if (entry.isDirectory() && /^(?:@|\.bin$)/.test(entry.name)) linkEntries(source, target);
    else if (entry.name !== ".cache") linkTo(source, target);
  }
}

/** Lets a copy at `root` use the untracked dependency folders of the checkout `source`. Returns their paths. */
export function lendDependencies(source: Git, root: string): string[] {
  const listing = [
    "ls-files",
    "-z",
    "-o",
    "-i",
    "--directory",
    "--exclude-standard",
    "-x",
    "node_modules/",
    "-x",
    ".venv/",
  ];
  const folders = source
    .fields(listing)
    .filter((path) => path.endsWith("/") && DEPENDENCIES.includes(basename(path)))
    .map((path) => path.slice(0, -1))
    .filter((path) => existsSync(dirname(join(root, path))) && !existsSync(join(root, path)));
  for (const path of folders) linkEntries(join(source.cwd, path), join(root, path));
  return folders;
}
