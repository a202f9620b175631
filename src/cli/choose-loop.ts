// Which loop a command means where a project has several.

import { join, relative } from "node:path";
import { CONTRACT_FILE } from "../contract/find.ts";
import { loopsAround } from "../contract/loops.ts";
import { Git } from "../system/git.ts";
import { findRepository } from "../system/loop-paths.ts";
import { firstFew } from "../system/text.ts";
import { warn } from "./output.ts";

const hasCommittedContract = (folder: string): boolean =>
  !!findRepository(folder) && !!new Git(folder).resolve(`HEAD:./${CONTRACT_FILE}`);

/**
 * The value that stands in for a missing --contract, which it also tells the user. Undefined where there is nothing to choose.
 * Without a terminal, a `scripted` command keeps to a committed loop-contract.md, so that no other goal takes over a script.
 */
export function chooseLoop(scripted: boolean): string | undefined {
  const loops = loopsAround(process.cwd());
  if (!loops || (loops.latest === CONTRACT_FILE && loops.contracts.length === 1)) return undefined;
  const { folder, contracts, latest } = loops;
  const unattended = scripted && !(process.stdin.isTTY && process.stdout.isTTY);
  const stays = unattended && contracts.includes(CONTRACT_FILE) && hasCommittedContract(folder);
  const chosen = stays ? CONTRACT_FILE : latest;
  const shown = (name: string): string => relative(process.cwd(), join(folder, name));
  const others = contracts.filter((name) => name !== chosen).map(shown);
  if (others.length > 0)
    warn(
      `Using ${shown(chosen)}, the ${stays ? "committed contract" : "latest loop"}. --contract names another: ${firstFew(others, 5)}.`,
    );
  return shown(chosen);
}
