// Hidden tests are kept outside the project and outside git, whose objects a maker can read.

import { chmodSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ContextFile } from "../../agents/prompts/parts.ts";
import { decodeText } from "../../system/files.ts";
import type { Paths } from "../../system/loop-paths.ts";
import { isBelow, removeAll, truePath } from "../../system/paths.ts";
import { holdoutFolder } from "../../workspace/sandbox/confinement.ts";
import { Halt } from "../halt.ts";
import { readRecord, writeRecord } from "../proving/records.ts";

export interface HiddenFile {
  path: string;
  base64: string;
  mode: number;
}

const storeOf = (paths: Paths): Pick<Paths, "vault"> => ({ vault: join(holdoutFolder(paths), "hidden") });

/** Takes `files` from the folder `root`. Returns the name under which they can be had again. */
export function storeHidden(paths: Paths, root: string, files: string[]): string {
  const read = (path: string): HiddenFile => ({
    path,
    base64: readFileSync(join(root, path), "base64"),
    mode: statSync(join(root, path)).mode & 0o777,
  });
  return writeRecord(storeOf(paths), files.map(read));
}

/** Those of the stored files that are `wanted`. Without them nothing may count as proven. */
export function loadHidden(paths: Paths, record: string | undefined, wanted: string[]): HiddenFile[] {
  if (wanted.length === 0) return [];
  const stored = readRecord<HiddenFile[]>(storeOf(paths), record);
  if (stored) return stored.filter(({ path }) => wanted.includes(path));
  throw new Halt(
    "needs-human",
    `The plan's hidden tests are not in ${storeOf(paths).vault}. They stay on the machine that made the plan. Go on there, or plan anew with \`proofloop run --fresh\`.`,
  );
}

export const textsOfHidden = (files: HiddenFile[]): ContextFile[] =>
  files.map(({ path, base64 }) => ({ path, text: decodeText(Buffer.from(base64, "base64")) }));

/** Writes them into the folder `root`. False if its files leave one no place, as with a link that leads elsewhere. */
export function placeHidden(root: string, files: HiddenFile[]): boolean {
  for (const { path, base64, mode } of files) {
    const file = join(root, path);
    const folder = truePath(dirname(file));
    if (folder !== join(truePath(root), dirname(path)) || !isBelow(root, file)) return false;
    try {
      mkdirSync(folder, { recursive: true });
    } catch {
      return false;
    }
    removeAll(file);
    writeFileSync(file, Buffer.from(base64, "base64"));
    chmodSync(file, mode);
  }
  return true;
}
