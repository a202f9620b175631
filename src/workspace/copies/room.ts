// Whether the disk can take the copies.

import { constants, copyFileSync, rmSync, statfsSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { Refusal } from "../../system/errors.ts";
import { byteSize } from "../../system/text.ts";
import type { Origin } from "./origin.ts";

function canClone(origin: Origin, home: string): boolean {
  const [path] = origin.entries.entries().find(([, { size }]) => size > 0) ?? [];
  const trial = join(home, "clone-trial");
  try {
    copyFileSync(join(origin.root, path ?? ""), trial, constants.COPYFILE_FICLONE_FORCE);
    return true;
  } catch {
    return false;
  } finally {
    rmSync(trial, { force: true });
  }
}

/** The ignored files and folders that take most room, as in "target (4.1 GB)". */
function largest({ entries }: Origin): string[] {
  const [sizes, tops] = [new Map<string, number>(), new Map<string, string>()];
  for (const [path, { size, kind }] of entries) {
    const top = tops.get(posix.dirname(path)) ?? path;
    if (kind !== "file") tops.set(path, top);
    sizes.set(top, (sizes.get(top) ?? 0) + size);
  }
  return [...sizes]
    .sort(([, a], [, b]) => b - a)
    .slice(0, 3)
    .map(([path, size]) => `${path} (${byteSize(size)})`);
}

/** Refuses to copy `bytes` of `origin` into `home` if that would fill half of the free disk. */
export function requireRoom(origin: Origin, bytes: number, home: string): void {
  const { bavail, bsize } = statfsSync(home);
  if (bytes === 0 || bytes < (bavail * bsize) / 2 || canClone(origin, home)) return;
  throw new Refusal(
    `Copies of the ignored files would take ${byteSize(bytes)} of the ${byteSize(bavail * bsize)} free in ${dirname(home)}. The largest are ${largest(origin).join(", ")}.`,
    "In the contract, share a folder of data with `workspace.link: [FOLDER]`, or leave out any folder, such as a build's, with `workspace.omit: [FOLDER]`. Or set PROOFLOOP_FOLDERS to a folder on a larger disk.",
  );
}
