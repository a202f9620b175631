import { homedir } from "node:os";
import { join } from "node:path";
import { WINDOWS } from "./runtime.ts";

/** The user's own folder for state that must outlive anything done inside a project. */
export function userStateFolder(): string {
  const base = WINDOWS ? process.env.LOCALAPPDATA : process.env.XDG_STATE_HOME;
  return join(base || join(homedir(), ".local", "state"), "proofloop");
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
