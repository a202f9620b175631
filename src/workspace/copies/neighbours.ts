// A copy lies among links to the checkout's neighbours, so that `../sibling` leads where it does for the user.

import type * as fs from "node:fs";
import { readdirSync, readlinkSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { isBelow, LINKS_FILES, makeLink, removeAll } from "../../system/paths.ts";

const LEVELS = 2;
/** A folder with more entries, such as a busy /tmp, holds no projects that belong together. */
const ENTRY_LIMIT = 2000;

/** Where the copy of `checkout` goes inside `folder`. */
export function rootWithin(folder: string, checkout: string): string {
  const names = checkout.split(sep).slice(1).filter(Boolean).slice(-LEVELS);
  return join(folder, ...(names.length > 0 ? names : ["project"]));
}

export function entriesOf(folder: string): fs.Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // It may be missing, or be entered and not listed.
    return [];
  }
}

/** Links the entries of the folders above `checkout` into those above `root`, and removes whatever else lies there. */
export function linkNeighbours(folder: string, root: string, checkout: string): void {
  for (let [own, theirs] = [root, checkout]; own !== folder; [own, theirs] = [dirname(own), dirname(theirs)]) {
    const [here, there] = [dirname(own), dirname(theirs)];
    const entries = entriesOf(there);
    const wanted = new Set(
      (entries.length > ENTRY_LIMIT && own !== root ? [] : entries)
        .filter((entry) => entry.name !== ".git" && (LINKS_FILES || entry.isDirectory()))
        .map(({ name }) => name)
        .filter((name) => name !== basename(own) && !isBelow(join(there, name), folder)),
    );
    for (const entry of entriesOf(here).filter(({ name }) => name !== basename(own))) {
      const path = join(here, entry.name);
      const isRight = entry.isSymbolicLink() && resolve(readlinkSync(path)) === join(there, entry.name);
      if (!isRight || !wanted.delete(entry.name)) removeAll(path);
    }
    for (const name of wanted) makeLink(join(there, name), join(here, name));
  }
}
