import { join } from "node:path";
import { contractFileOf } from "../contract/loops.ts";
import { lstatOf } from "../system/files.ts";
import { Git } from "../system/git.ts";
import { findRepository, homeOf } from "../system/loop-paths.ts";
import { branchOf } from "../workspace/branch.ts";

const WORDS = 4;
const LETTERS = 32;

/** A name from the goal's first words, which no contract, ledger or branch here has. `taken` has the other contracts' names. */
export function freeLoopName(folder: string, goal: string, taken: string[]): string {
  const words = goal.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["goal"];
  const stem = [...words.slice(0, WORDS).join("-")].slice(0, LETTERS).join("").replace(/-$/, "");
  const git = findRepository(folder) && new Git(folder);
  const isTaken = (name: string): boolean =>
    taken.includes(name) ||
    [join(folder, contractFileOf(name)), homeOf(folder, name)].some(lstatOf) ||
    !!git?.resolve(`refs/heads/${branchOf(name)}`);
  for (let count = 1; ; count++) {
    const name = count === 1 ? stem : `${stem}-${count}`;
    if (!isTaken(name)) return name;
  }
}
