import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { Refusal } from "../system/errors.ts";
import { findUp } from "../system/files.ts";

export const CONTRACT_FILE = "loop-contract.md";
/** The name of a loop whose contract gives none. */
export const DEFAULT_NAME = "loop";

/** The contract that `--contract` names, or else the one in `cwd` or above. */
export function findContract(cwd: string, named?: string): string | undefined {
  if (named === undefined) {
    const folder = findUp(CONTRACT_FILE, cwd);
    return folder && join(realpathSync.native(folder), CONTRACT_FILE);
  }
  const file = resolve(cwd, named);
  if (!existsSync(file)) throw new Refusal(`There is no contract at ${named}.`, "Check the path given to --contract.");
  return join(realpathSync.native(dirname(file)), basename(file));
}

/** Where agents look for a project's settings and skills: the top of the repository, or else the contract's folder. */
export const projectRoot = (cwd: string): string =>
  realpathSync.native(findUp(".git", cwd) ?? findUp(CONTRACT_FILE, cwd) ?? cwd);
