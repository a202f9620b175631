// Writes the Markdown views into a loop's home.

import { dirname, join } from "node:path";
import type { Contract } from "../contract/schema.ts";
import type { Listener } from "../ledger/state.ts";
import { writeWhole } from "../system/files.ts";
import { homeOf } from "../system/loop-paths.ts";
import { describeEvent } from "../views/event-lines.ts";
import { goalPage } from "../views/goal-page.ts";
import { iterationPage } from "../views/iteration-page.ts";

/** Writes an entry for each iteration, as its events go by. */
export function iterationWriter(home: string): Listener {
  let lines: string[] = [];
  let startedAt: string | undefined;
  return (event, state) => {
    if (event.type === "iteration-started") [startedAt, lines] = [event.at, []];
    else if (startedAt) lines.push(describeEvent(event, state) ?? "");
    if (event.type !== "iteration-ended" || !startedAt) return;
    writeWhole(
      join(home, "iterations", `${startedAt.replaceAll(":", "-")}.md`),
      iterationPage(startedAt, lines, event),
    );
    startedAt = undefined;
  };
}

/** Keeps the Markdown views up to date. */
export function pageWriter(contract: Contract): Listener {
  const home = homeOf(dirname(contract.file), contract.name);
  const writeIteration = iterationWriter(home);
  return (event, state) => {
    writeIteration(event, state);
    if (event.type !== "iteration-ended" && event.type !== "run-ended") return;
    writeWhole(join(home, "goal.md"), goalPage(state, { running: event.type !== "run-ended" }));
  };
}
