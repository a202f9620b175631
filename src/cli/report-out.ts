// `report --out`: writes where the user says, and loses nothing that was there.

import { copyFileSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, extname, join, resolve, sep } from "node:path";
import { CONTRACT_FILE } from "../contract/find.ts";
import { messageOf, Refusal } from "../system/errors.ts";
import { isFile } from "../system/files.ts";
import { type Paths, prepare, STATE_FOLDER } from "../system/loop-paths.ts";
import { isBelow, truePath } from "../system/paths.ts";
import { STEERING_FILE, STOP_FILE } from "../workspace/stop-request.ts";
import { warn } from "./output.ts";

const ELSEWHERE = "Give --out another file, or -.";
const LARGEST_REPORT = 20_000_000;
/** The start of an earlier page. Markdown is not recognised, since people add their own words to it. */
const MADE_HERE = /^<!doctype html>.* · Proofloop<\/title>/s;

/** Whether the loop or git would read the file at `path` as its own. */
function isReserved(path: string, { project, repository, vault }: Paths, contract: string | undefined): boolean {
  const named = [CONTRACT_FILE, STEERING_FILE, STOP_FILE].map((name) => join(project, name));
  const git = repository ? [repository.gitDir, join(repository.root, ".git")] : [];
  const state = [...git, vault, ...(/^\.(?:html|md|json)$/.test(extname(path)) ? [] : [join(project, STATE_FOLDER)])];
  return [...named, ...(contract ? [contract] : []), ...state]
    .map(truePath)
    .some((own) => own === path || isBelow(own, path));
}

/** Keeps what a file holds, unless that can be made again. Returns the copy's path. */
function keepCopy(file: string, text: string, paths: Paths): string | undefined {
  const { size, mtimeMs } = statSync(file);
  const held = size < LARGEST_REPORT ? readFileSync(file, "utf8") : undefined;
  if (held === "" || held === text || MADE_HERE.test(held?.slice(0, 1000) ?? "")) return undefined;
  prepare(paths);
  const copy = join(paths.home, "replaced", `${Math.round(mtimeMs)}-${basename(file).slice(-60)}`);
  mkdirSync(dirname(copy), { recursive: true });
  copyFileSync(file, copy);
  return copy;
}

/** Writes in place, since `out` may be a link or a pipe. Returns the path, if it is that of a file. */
export function writeOut(out: string, text: string, paths: Paths, contract: string | undefined): string | undefined {
  const file = resolve(out);
  if (out.endsWith("/") || out.endsWith(sep))
    throw new Refusal(`--out names a file, and ${out} is a folder.`, ELSEWHERE);
  try {
    const isStream = /^\/dev\/(?:std|fd\/)/.test(file) || (existsSync(file) && !isFile(file));
    if (!isStream && isReserved(truePath(file), paths, contract))
      throw new Refusal(`${file} belongs to the loop or to git, so the report may not go there.`, ELSEWHERE);
    const copy = !isStream && isFile(file) && keepCopy(file, text, paths);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
    if (copy) warn(`What the file held before is kept as ${copy}`);
    return isStream ? undefined : file;
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(`Could not write ${file}: ${messageOf(error)}`, "Give --out a file that you may write, or -.");
  }
}
