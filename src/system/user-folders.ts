import { lstatSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { WINDOWS } from "./runtime.ts";

/** The user's own folder for state that must outlive anything done inside a project. */
export function userStateFolder(): string {
  const base = WINDOWS ? process.env.LOCALAPPDATA : process.env.XDG_STATE_HOME;
  return join(base || join(homedir(), ".local", "state"), "proofloop");
}

/** Where the copies of projects go. No part of it is hidden, since some programs refuse to serve files from such a path. */
export function userCopiesFolder(): string {
  if (WINDOWS) return join(process.env.LOCALAPPDATA || homedir(), "proofloop-folders");
  return join(homedir(), ...(process.platform === "darwin" ? ["Library", "Caches"] : []), "proofloop-folders");
}

/** The same for a user whose home folder cannot hold them. Undefined if another account has taken the name. */
export function temporaryCopiesFolder(): string | undefined {
  const folder = join(tmpdir(), `proofloop-folders-${process.getuid?.() ?? "user"}`);
  const stats = lstatSync(folder, { throwIfNoEntry: false });
  return !stats || (stats.isDirectory() && stats.uid === (process.getuid?.() ?? stats.uid)) ? folder : undefined;
}

/** The user's own folder for settings that no project may decide. */
export function userConfigFolder(): string {
  const base = WINDOWS ? process.env.APPDATA : process.env.XDG_CONFIG_HOME;
  return join(base || join(homedir(), ".config"), "proofloop");
}

/** Where desktop programs keep their settings, and where command-line programs do on every system. */
export function settingsFolders(): { desktop: string; xdg: string } {
  const xdg = process.env.XDG_CONFIG_HOME || join(homedir(), ".config");
  if (process.platform === "darwin") return { desktop: join(homedir(), "Library", "Application Support"), xdg };
  return { desktop: (WINDOWS && process.env.APPDATA) || xdg, xdg };
}
