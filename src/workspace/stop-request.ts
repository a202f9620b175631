import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { hasFileNamed, writeWhole } from "../system/files.ts";
import type { Places } from "../system/places.ts";

export const STOP_FILE = "STOP";
export const STEERING_FILE = "STEERING.md";

const ownFile = (places: Places): string => join(places.vault, STOP_FILE);

/** A script called `stop` does not count. */
export const hasStopFile = (folder: string): boolean => hasFileNamed(folder, STOP_FILE);

/** Why the loop is stopped, if it is. */
export function stopRequest(places: Places): string | undefined {
  if (existsSync(ownFile(places))) return "`proofloop stop` was given.";
  return hasStopFile(places.project) ? `There is a ${STOP_FILE} file in the project.` : undefined;
}

export const requestStop = (places: Places): void => writeWhole(ownFile(places), `${new Date().toISOString()}\n`);

export function liftStop(places: Places): void {
  rmSync(ownFile(places), { force: true });
  if (hasStopFile(places.project)) rmSync(join(places.project, STOP_FILE));
}
