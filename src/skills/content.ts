import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, join } from "node:path";
import { Refusal } from "../system/errors.ts";
import { digest, sha256 } from "../system/hash.ts";
import { isBelow } from "../system/paths.ts";

export interface SkillFile {
  path: string;
  bytes: Uint8Array;
  executable: boolean;
}

const MOST_ENTRIES = 2000;
const MOST_BYTES = 50_000_000;

/** A link to a file of the same skill counts as that file. Any other could bring in any file of this machine. */
function statsOf(folder: string, path: string): Stats {
  const file = join(folder, path);
  const own = lstatSync(file);
  const inside = own.isSymbolicLink() && existsSync(file) && isBelow(realpathSync(folder), realpathSync(file));
  return inside && statSync(file).isFile() ? statSync(file) : own;
}

export function filesOf(folder: string, leaveOut?: string): SkillFile[] {
  const files: SkillFile[] = [];
  const paths = [""];
  let size = 0;
  for (const path of paths) {
    const stats = statsOf(folder, path);
    size += stats.size;
    if (size > MOST_BYTES || paths.length > MOST_ENTRIES)
      throw new Refusal(`A skill may have ${MOST_ENTRIES} files and ${MOST_BYTES / 1e6} MB, and this one has more.`);
    if (stats.isDirectory()) {
      for (const name of readdirSync(join(folder, path)).sort()) {
        if (name.toLowerCase() !== leaveOut) paths.push(path ? `${path}/${name}` : name);
      }
    } else if (stats.isFile()) {
      files.push({ path, bytes: readFileSync(join(folder, path)), executable: (stats.mode & 0o100) !== 0 });
    } else
      throw new Refusal(
        `${basename(folder)}/${path} is a link to no file of the skill, or a special file.`,
        "Put a plain file in its place in the source.",
      );
  }
  return files;
}

export const hashOf = (files: SkillFile[]): string => digest(files.map(({ path, bytes }) => [path, sha256(bytes)]));

/** Undefined where nothing lies, and "other" for what no installation could have written. */
export function hashAt(folder: string): string | undefined {
  if (!lstatSync(folder, { throwIfNoEntry: false })) return undefined;
  try {
    return hashOf(filesOf(folder));
  } catch (error) {
    if (error instanceof Refusal) return "other";
    throw error;
  }
}
