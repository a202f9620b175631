// What the loop last put in the user's folder. Whatever differs from that at the start of a run is a person's.
import { join } from "node:path";
import { readTextIfPresent, writeWhole } from "../../system/files.ts";
import type { Paths } from "../../system/loop-paths.ts";
import type { Trees } from "../trees/trees.ts";

export interface Shown {
  tree: string;
  /** The files that were being replaced, if the run may have died meanwhile. */
  unsure?: string[];
}

const fileOf = ({ vault }: Paths): string => join(vault, "shown.json");

export function readShown(paths: Paths): Shown | undefined {
  const text = readTextIfPresent(fileOf(paths), 1e9);
  return text ? JSON.parse(text) : undefined;
}

export const writeShown = (paths: Paths, shown: Shown): void => writeWhole(fileOf(paths), JSON.stringify(shown));

/** The files in which `found` differs from what the loop left. */
export function personsPaths(trees: Trees, { tree, unsure }: Shown, found: string): string[] {
  const own = new Set(unsure);
  return trees.changedPaths(tree, found).filter((path) => !own.has(path));
}
