// Finds hidden tests that their criterion's check never runs, as in a folder that it does not search. They would pass for any work.

import type { Part } from "../../ledger/events.ts";
import type { Trial } from "../../plan/planning/new-failure.ts";
import { runsTheSame } from "../../plan/planning/new-failure.ts";
import { runIn } from "../../prove/in-folder.ts";
import type { CommandSpec } from "../../system/command.ts";
import { formatCommand } from "../../system/command.ts";
import { listOf } from "../../system/text.ts";
import { privateLog } from "../journal.ts";
import { loggedAs, requireSetUp } from "../proving/candidate.ts";
import type { Hider } from "./hidden.ts";
import { loadHidden, placeHidden } from "./hidden-files.ts";

/**
 * What is wrong with the criterion's hidden tests, if they add nothing to any of the `known` runs of `command`, by tree.
 * One run would not do: a runner may stop at a visible test's failure, and hidden data may need a visible test.
 */
export async function unrunHidden(
  hider: Hider,
  { id, hidden, source }: Part,
  command: CommandSpec,
  known: Map<string, Trial>,
): Promise<string | undefined> {
  const { journal, committing } = hider;
  if (hidden.length === 0 || known.values().some(({ tests }) => !tests)) return undefined;
  const files = loadHidden(journal.paths, source.hidden, hidden);
  for (const [tree, without] of known) {
    requireSetUp(await committing.show(tree, source.tree));
    const beside = await committing.privately(async () =>
      placeHidden(committing.root, files)
        ? runIn(committing, command, loggedAs(hider, privateLog(journal, `hidden-${id}`)))
        : undefined,
    );
    journal.signal.throwIfAborted();
    if (!beside || !runsTheSame(without, beside)) return undefined;
  }
  return `\`${formatCommand(command)}\` does not run the hidden tests of "${id}": ${listOf(hidden)}. Name and place them like the others.`;
}
