import { existsSync, lstatSync, readdirSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative, sep } from "node:path";
import { messageOf, Refusal } from "../system/errors.ts";
import { withSlashes } from "../system/files.ts";
import { isBelow } from "../system/paths.ts";
import { oneLine } from "../system/text.ts";
import { checkName, type Header, readHeader, SKILL_FILE } from "./format.ts";

/** Claude Code reads the second, and the other agents the first. */
const WRITTEN = [".agents/skills", ".claude/skills"];
const READ = [...WRITTEN, ".codex/skills", ".gemini/skills", ".cursor/skills"];
const IN_PROJECT = [...READ, ".opencode/skills", ".github/skills"];
const IN_HOME = [...READ, ".config/opencode/skills"];

export interface Installed extends Header {
  scope: "project" | "user";
  folder: string;
}

/** Where `path` really is, though its last parts may not exist yet. Undefined through a broken link. */
function real(path: string): string | undefined {
  if (existsSync(path)) return realpathSync.native(path);
  if (lstatSync(path, { throwIfNoEntry: false })) return undefined;
  const parent = real(dirname(path));
  return parent && join(parent, relative(dirname(path), path));
}

/** The folders that skills are written to. One may be a link to the other, or to a project's own `skills` folder. */
function skillFolders(root: string): string[] {
  const folders = WRITTEN.map((name) => {
    const folder = real(join(root, name));
    if (folder && isBelow(root, folder) && folder.endsWith(`${sep}skills`)) return folder;
    throw new Refusal(`${name} leads through a link to no skills folder of this project.`, "Make it a plain folder.");
  });
  return [...new Set(folders)];
}

/** The skills that agents see in this project, and the files that they cannot use. */
export function readInstalled(root: string): { installed: Installed[]; unreadable: string[] } {
  const [installed, unreadable]: [Installed[], string[]] = [[], []];
  const paths = [
    ...IN_PROJECT.map((name) => ({ scope: "project" as const, path: join(root, name), name })),
    ...IN_HOME.map((name) => ({ scope: "user" as const, path: join(homedir(), name), name: `~/${name}` })),
  ];
  const seen = new Set<string>();
  for (const { scope, path, name } of paths) {
    if (!existsSync(path) || !statSync(path).isDirectory()) continue;
    for (const entry of readdirSync(path).sort()) {
      const file = join(path, entry, SKILL_FILE);
      if (!existsSync(file) || seen.has(realpathSync.native(file))) continue;
      seen.add(realpathSync.native(file));
      try {
        installed.push({ ...readHeader(file, entry), scope, folder: `${name}/${entry}` });
      } catch (error) {
        unreadable.push(`${name}/${entry}/${SKILL_FILE}: ${oneLine(messageOf(error))}`);
      }
    }
  }
  return { installed, unreadable };
}

/** Where the skill `name` is written, from the root. */
export const foldersOf = (root: string, name: string): string[] =>
  skillFolders(root).map((folder) => withSlashes(relative(root, join(folder, checkName(name)))));
