// Where a loop's folders lie: outside the project, so that no test runner collects them and no lookup climbs into it.

import { accessSync, constants, existsSync, mkdirSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import * as v from "valibot";
import { Refusal } from "../../system/errors.ts";
import { entriesIn, readTextIfPresent, writeWhole } from "../../system/files.ts";
import { digest } from "../../system/hash.ts";
import type { Paths } from "../../system/loop-paths.ts";
import { isBelow, removeAll, truePath } from "../../system/paths.ts";
import { temporaryCopiesFolder, userCopiesFolder } from "../../system/user-folders.ts";

const OWNER_FILE = "owner.json";

const hiddenParts = (path: string): string[] => path.split(sep).filter((part) => part.startsWith("."));

function isWritable(folder: string): boolean {
  try {
    accessSync(existsSync(folder) ? folder : dirname(folder), constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** The folders that may hold the copies of projects, the best first. */
export function copiesFolders(): string[] {
  const chosen = process.env.PROOFLOOP_FOLDERS;
  return chosen ? [resolve(chosen)] : [userCopiesFolder(), temporaryCopiesFolder()].flatMap((folder) => folder ?? []);
}

/** The folder that holds all of a loop's copies. It may not exist yet. */
export function foldersHome({ name, project, repository, vault }: Paths): string {
  const root = repository?.root ?? project;
  const outside = copiesFolders()
    .map(truePath)
    .filter((folder) => !isBelow(root, folder) && folder !== root);
  // Some programs refuse to serve files from below a hidden folder, so a copy's path must not add one.
  const suits = (folder: string): boolean =>
    isWritable(folder) && hiddenParts(folder).every((part) => hiddenParts(root).includes(part));
  const folder = outside.find(suits) ?? outside[0];
  if (!folder)
    throw new Refusal(
      `The loop's folders would lie inside the project, ${root}.`,
      "Set PROOFLOOP_FOLDERS to a folder outside it.",
    );
  return join(
    folder,
    `${basename(root).replace(/^\.+/, "").replace(/\s+/g, "-").slice(0, 40)}-${name}-${digest(vault).slice(0, 8)}`,
  );
}

const Owner = v.pipe(v.string(), v.parseJson(), v.object({ name: v.string(), project: v.string(), vault: v.string() }));
export type Owner = v.InferOutput<typeof Owner>;

/** Makes the folder, which only the user can read, and notes whose it is. */
export function claimHome(home: string, { name, project, vault }: Paths): void {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  if (!existsSync(join(home, OWNER_FILE))) writeWhole(join(home, OWNER_FILE), JSON.stringify({ name, project, vault }));
}

/** Undefined for a folder that no loop made. */
export function ownerOf(home: string): Owner | undefined {
  const parsed = v.safeParse(Owner, readTextIfPresent(join(home, OWNER_FILE)));
  return parsed.success ? parsed.output : undefined;
}

/** Removes the note last, so that a removal which is cut short can be finished. */
export function removeHome(home: string): void {
  // Without its state a copy counts as not made, whatever is left of it.
  removeAll(join(home, "state"));
  for (const entry of entriesIn(home)) if (basename(entry) !== OWNER_FILE) removeAll(entry);
  removeAll(home);
}

export const FOLDER_ADVICE =
  "Make room there, or set PROOFLOOP_FOLDERS to another folder. `proofloop folders --all` shows what takes room.";
