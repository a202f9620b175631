// A file's mode and owner, and writing that never shows a private file to others.

import type { Stats } from "node:fs";
import { chmodSync, chownSync, lstatSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf } from "./errors.ts";
import { lstatOf } from "./files.ts";
import { WINDOWS } from "./runtime.ts";

export const HAS_MODES: boolean = !WINDOWS;

export interface Permissions {
  mode: number;
  uid: number;
  gid: number;
}

export const permissionsOf = ({ mode, uid, gid }: Stats): Permissions => ({ mode: mode & 0o7777, uid, gid });

/** What a folder or a program that is made now gets. */
export const newFolderPermissions = (): Permissions => ({
  mode: 0o777 & ~process.umask(),
  uid: process.getuid?.() ?? 0,
  gid: process.getgid?.() ?? 0,
});

/** Only root can give a file away, and anyone else only to their own groups. */
function tryChown(file: string, uid: number, gid: number): boolean {
  try {
    chownSync(file, uid, gid);
    return true;
  } catch (error) {
    if (codeOf(error) !== "EPERM" && codeOf(error) !== "EINVAL") throw error;
    return false;
  }
}

/** Where the group cannot be kept, the new group may do no more than everybody. */
export function setPermissions(file: string, { mode, uid, gid }: Permissions): void {
  const now = permissionsOf(lstatSync(file));
  const keepsGroup = (now.uid !== uid && tryChown(file, uid, gid)) || now.gid === gid || tryChown(file, now.uid, gid);
  const wanted = keepsGroup ? mode : (mode & 0o707) | (mode & (mode << 3) & 0o070);
  if (wanted !== now.mode) chmodSync(file, wanted);
}

/** Only the user can read what `write` creates, also through a program that it starts. */
export function privately(write: () => void): void {
  const umask = process.umask(0o077);
  try {
    write();
  } finally {
    process.umask(umask);
  }
}

/** Puts a new file in the place of whatever is at `file`. Nobody else can read it until it has its permissions. */
export function writeWithPermissions(file: string, content: Uint8Array, permissions: Permissions): void {
  const draft = `${file}.${process.pid}.tmp`;
  rmSync(draft, { force: true });
  writeFileSync(draft, content, { mode: 0o600, flag: "wx" });
  setPermissions(draft, permissions);
  if (lstatOf(file)?.isDirectory()) rmSync(file, { recursive: true });
  renameSync(draft, file);
}

/** Makes the missing folders above `file`, each with the permissions that `known` has for it. */
export function makeFoldersAbove(file: string, known: (folder: string) => Permissions | undefined): void {
  const folder = dirname(file);
  if (lstatOf(folder)) return;
  makeFoldersAbove(folder, known);
  const permissions = known(folder);
  mkdirSync(folder, { mode: permissions ? 0o700 : 0o777 });
  if (permissions) setPermissions(folder, permissions);
}

/** Makes a folder that only its owner can enter, or closes one that is there. */
export function makePrivateFolder(folder: string): void {
  mkdirSync(dirname(folder), { recursive: true });
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const { mode, uid } = lstatSync(folder);
  if (mode & 0o077 && uid === process.getuid?.()) chmodSync(folder, 0o700);
}
