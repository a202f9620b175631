// A maker that works in place writes to the user's ignored files. Proofs take theirs from a copy that no maker has written.

import { existsSync, mkdirSync } from "node:fs";
import { join, posix } from "node:path";
import { lstatOf, readTextIfPresent, writeWhole } from "../../system/files.ts";
import { removeAll } from "../../system/paths.ts";
import { copyEntries } from "../copies/copy-entries.ts";
import type { Origin, OriginEntry, OriginRules } from "../copies/origin.ts";
import { listOrigin } from "../copies/origin.ts";
import type { FolderObserver } from "../folder.ts";
import { liesUnder } from "../trees/scan.ts";

export interface UntouchedOptions {
  home: string;
  rules: OriginRules;
  /** What has changed in the checkout up to this time may be a maker's. Undefined if all of it is the user's. */
  makersUntil?: number;
  observer: FolderObserver;
}

const folderOf = (home: string): string => join(home, "originals");
const listFile = (home: string): string => join(home, "state", "originals.json");

/** The stamp in the checkout of each entry that has been copied. */
const copiedIn = (home: string): Map<string, string> =>
  new Map(JSON.parse(readTextIfPresent(listFile(home), 2e9) ?? "[]"));

function outdatedIn(checkout: Origin, copied: Map<string, string>, makersUntil = 0): [string, OriginEntry][] {
  // Without an earlier copy, there is nothing better than the checkout as it is.
  const since = copied.size > 0 ? makersUntil : 0;
  return [...checkout.entries].filter(
    ([path, { stamp, ctimeMs, cache }]) => (cache ? !copied.has(cache) : copied.get(path) !== stamp) && ctimeMs > since,
  );
}

export const bytesToRefresh = (checkout: Origin, { home, makersUntil }: UntouchedOptions): number =>
  outdatedIn(checkout, copiedIn(home), makersUntil).reduce((sum, [, { size }]) => sum + size, 0);

/** When something was last removed from the folders above `path`. */
function removedAt(root: string, path: string): number {
  const folder = posix.dirname(path);
  return lstatOf(join(root, folder))?.ctimeMs ?? removedAt(root, folder);
}

/** Takes over what the user has changed among the ignored files of the `checkout`, and lists the result. */
export async function refreshUntouched(checkout: Origin, options: UntouchedOptions): Promise<Origin> {
  const { home, rules, makersUntil = 0, observer } = options;
  const [root, known] = [folderOf(home), existsSync(listFile(home))];
  const copied = copiedIn(home);
  if (!known) removeAll(root);
  const outdated = outdatedIn(checkout, copied, makersUntil).filter(
    ([, { ctimeMs }]) => !known || ctimeMs > makersUntil,
  );
  const removed = [...copied.keys()].filter(
    (path) => !checkout.entries.has(path) && removedAt(checkout.root, path) > makersUntil,
  );
  for (const path of [...removed, ...outdated.map(([path]) => path)]) {
    if (lstatOf(join(root, path))) removeAll(join(root, path));
    copied.delete(path);
  }
  mkdirSync(root, { recursive: true });
  using progress = observer.progress();
  progress.post("copying the ignored files");
  const result = await copyEntries(checkout.root, outdated, { root, checkout: checkout.root, signal: observer.signal });
  for (const [path, { stamp, cache }] of outdated) if (!cache) copied.set(path, stamp);
  writeWhole(listFile(home), JSON.stringify([...copied]));
  const tops = [...copied.keys()].filter((path) => !liesUnder(path, copied));
  return { ...listOrigin(root, tops, rules), leftOut: [...checkout.leftOut, ...result.unreadable] };
}
