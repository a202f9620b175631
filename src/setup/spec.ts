// The goal from the command line, or from a spec.

import { statSync } from "node:fs";
import { GOAL_LIMIT } from "../contract/goal-criterion.ts";
import { Refusal } from "../system/errors.ts";
import { isFile, readUtf8 } from "../system/files.ts";
import { grouped } from "../system/text.ts";

/** A character takes up to four bytes. */
const FILE_LIMIT = 4 * GOAL_LIMIT;

const tooLong = (what: string): Refusal =>
  new Refusal(
    `${what} is too long: the limit is ${grouped(GOAL_LIMIT)} characters.`,
    "Split it, and run each part as a goal of its own. Or list the parts in a checklist, with `intake.planEach`.",
  );

function readSpec(file: string): string {
  if (!isFile(file))
    throw new Refusal(`The spec ${file} is missing, or is no file.`, "Check the path given to --spec.");
  if (statSync(file).size > FILE_LIMIT) throw tooLong(`The spec ${file}`);
  const text = readUtf8(file, FILE_LIMIT).trim();
  if (text.includes("\0"))
    throw new Refusal(`The spec ${file} is not UTF-8 text; it may be UTF-16, or no text.`, "Save it as UTF-8.");
  if (!text) throw new Refusal(`The spec ${file} is empty.`, "Write there what will be true when the work is done.");
  return text;
}

export function goalOf({ goal, spec }: { goal?: string; spec?: string }): string | undefined {
  if (goal !== undefined && spec !== undefined)
    throw new Refusal("--goal and --spec both give the goal.", "Give one of them.");
  const text = spec === undefined ? goal : readSpec(spec);
  if (text && text.length > GOAL_LIMIT) throw tooLong(spec === undefined ? "The goal" : `The spec ${spec}`);
  return text;
}
