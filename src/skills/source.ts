import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, posix, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { withoutLogin } from "../system/addresses.ts";
import { messageOf, Refusal } from "../system/errors.ts";
import { Git } from "../system/git.ts";
import { discardFolder, temporaryFolder } from "../system/paths.ts";
import { oneLine } from "../system/text.ts";
import { checkName, type Header, readHeader, SKILL_FILE } from "./format.ts";

export interface Source {
  folder: string;
  /** Null for a folder that is no repository. */
  commit: string | null;
  skills: (Required<Header> & { path: string })[];
  /** Each SKILL.md that cannot be used, and why. */
  skipped: string[];
}

export class Unavailable extends Refusal {}

const UNATTENDED = { GIT_TERMINAL_PROMPT: "0", GIT_HTTP_LOW_SPEED_LIMIT: "1", GIT_HTTP_LOW_SPEED_TIME: "30" };

export const isUrl = (address: string): boolean => /^[^/\\:]{2,}:/.test(address);

/** An address that means the same from any folder. */
export function addressOf(typed: string): string {
  if (isUrl(typed)) return typed;
  return resolve(basename(typed) === SKILL_FILE ? dirname(typed) : typed);
}

function scan(folder: string, commit: string | null, ownName: string): Source {
  const source: Source = { folder, commit, skills: [], skipped: [] };
  const ignore = ["**/.git/**", "**/node_modules/**"];
  const files = globSync(`**/${SKILL_FILE}`, { cwd: folder, dot: true, followSymbolicLinks: false, deep: 8, ignore });
  for (const file of files.sort((a, b) => a.split("/").length - b.split("/").length || a.localeCompare(b))) {
    const path = posix.dirname(file);
    try {
      const { name, description, niche } = readHeader(join(folder, file), path === "." ? ownName : basename(path));
      const group = basename(dirname(path)).toLowerCase();
      if (source.skills.some((skill) => skill.name === name)) continue;
      const fallback = group === "." || group === "skills" ? "other" : group;
      source.skills.push({ name: checkName(name), description, niche: niche ?? fallback, path });
    } catch (error) {
      source.skipped.push(`${file}: ${oneLine(messageOf(error))}`);
    }
  }
  return source;
}

/** Reads a folder as it is, and a repository at its last commit. `use` must not keep the folder. */
export function withSource<T>(address: string, use: (source: Source) => T): T {
  const unavailable = (cause: string): Unavailable =>
    new Unavailable(
      `${withoutLogin(address)} is unavailable: ${oneLine(cause.replaceAll(address, withoutLogin(address)))}`,
    );
  const ownName = basename(address, ".git");
  if (!isUrl(address)) {
    if (!statSync(address, { throwIfNoEntry: false })?.isDirectory()) throw unavailable("there is no such folder.");
    const has = (name: string): boolean => existsSync(join(address, name));
    if (!has(".git") && !(has("HEAD") && has("objects"))) return use(scan(realpathSync(address), null, ownName));
  }
  const clone = temporaryFolder("proofloop-skills-");
  try {
    const git = new Git(clone, UNATTENDED);
    const flags = ["--quiet", "--no-local", "--depth=1", "--config=core.autocrlf=false"];
    const { status, stderr } = git.attempt(["clone", ...flags, "--", address, "."]);
    if (status !== 0) throw unavailable(stderr.split("\n", 1).join(""));
    const commit = git.resolve("HEAD");
    if (!commit) throw unavailable("its default branch has no commit.");
    return use(scan(clone, commit, ownName));
  } finally {
    discardFolder(clone);
  }
}
