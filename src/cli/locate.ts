import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { DEFAULT_NAME, findContract } from "../contract/find.ts";
import { Refusal } from "../system/errors.ts";
import { findUp } from "../system/files.ts";
import { type Paths, pathsOf, STATE_FOLDER } from "../system/loop-paths.ts";

async function nameIn(file: string): Promise<string> {
  try {
    return (await import("../contract/load.ts")).readContract(file).name;
  } catch (error) {
    // A loop must stay within reach of `stop` and `status` while its contract is broken.
    if (error instanceof Refusal && existsSync(join(dirname(file), STATE_FOLDER, DEFAULT_NAME))) return DEFAULT_NAME;
    throw error;
  }
}

/** The loop that a command means: the contract's, or without one the default loop of the project around. */
export async function locateLoop(contract: string | undefined): Promise<Paths> {
  const cwd = process.cwd();
  const file = findContract(cwd, contract);
  if (file) return pathsOf(dirname(file), await nameIn(file));
  return pathsOf(findUp(STATE_FOLDER, cwd) ?? findUp(".git", cwd) ?? cwd, DEFAULT_NAME);
}
