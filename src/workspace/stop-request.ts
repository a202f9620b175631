import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { hasFileNamed, writeWhole } from "../system/files.ts";
import type { Paths } from "../system/loop-paths.ts";

export const STOP_FILE = "STOP";
export const STEERING_FILE = "STEERING.md";

const ownFile = (paths: Paths): string => join(paths.vault, STOP_FILE);

/** A script called `stop` does not count. */
export const hasStopFile = (folder: string): boolean => hasFileNamed(folder, STOP_FILE);

/** Why the loop is stopped, if it is. */
export function stopRequest(paths: Paths): string | undefined {
  if (existsSync(ownFile(paths))) return "`proofloop stop` was given.";
  return hasStopFile(paths.project) ? `There is a ${STOP_FILE} file in the project.` : undefined;
}

export const requestStop = (paths: Paths): void => writeWhole(ownFile(paths), `${new Date().toISOString()}\n`);

export function liftStop(paths: Paths): void {
  rmSync(ownFile(paths), { force: true });
  if (hasStopFile(paths.project)) rmSync(join(paths.project, STOP_FILE));
}
