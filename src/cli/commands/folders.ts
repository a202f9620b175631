import { existsSync } from "node:fs";
import { isBelow } from "../../system/paths.ts";
import { foldersText, removalText } from "../../views/folders.ts";
import { foldersHome, ownerOf, removeHome } from "../../workspace/copies/location.ts";
import type { FoldersInUse } from "../../workspace/disk-use.ts";
import { allHomes, describeFolders } from "../../workspace/disk-use.ts";
import { BUSY_EXIT, lockRun } from "../../workspace/run-lock.ts";
import { saveUncollected } from "../../workspace/uncollected.ts";
import type { Command } from "../command.ts";
import { CONTRACT_FLAG, defineCommand, JSON_FLAG } from "../command.ts";
import { locateLoop } from "../locate.ts";
import { advise } from "../output.ts";

/** Holding the loop's lock keeps a run from starting meanwhile. */
async function remove({ home }: FoldersInUse): Promise<void> {
  const owner = ownerOf(home);
  const lock = owner && !isBelow(home, owner.vault) && existsSync(owner.vault) ? lockRun(owner) : undefined;
  try {
    if (owner) await saveUncollected(home, owner);
    removeHome(home);
  } finally {
    lock?.release();
  }
}

export const command: Command = defineCommand({
  flags: {
    all: { type: Boolean, description: "Those of every project on this machine" },
    remove: { type: Boolean, description: "Remove them. The next run makes them again" },
    contract: CONTRACT_FLAG,
    json: JSON_FLAG,
  },
  examples: ["proofloop folders", "proofloop folders --all --remove"],
  operatorOnly: true,
  async run({ flags }) {
    const loops = (flags.all ? allHomes() : [foldersHome(await locateLoop(flags.contract))]).flatMap(describeFolders);
    if (!flags.remove) return advise(flags, { loops }, foldersText(loops, flags.all));
    const { kept = [], removed = [] } = Object.groupBy(loops, (loop) => (loop.running ? "kept" : "removed"));
    for (const loop of removed) await remove(loop);
    advise(flags, { removed, kept }, removalText(removed, kept));
    return kept.length > 0 ? BUSY_EXIT : 0;
  },
});
