// Beside a real fix, a gutted judge is green just as the pinned one is. What gives it away is that it can no longer fail.

import type { Edit } from "../../guard/edits.ts";
import { differsOnlyInComments, droppedSteps, tripwires } from "../../guard/script-text.ts";
import { declaredTests } from "../../guard/test-text.ts";
import type { Violation } from "../../ledger/events.ts";
import type { CommandSpec } from "../../system/command.ts";
import { formatCommand } from "../../system/command.ts";
import { baselineOf } from "../proving/baseline.ts";
import type { Candidate } from "../proving/candidate.ts";

/** So that a flaky check does not pass for a gutted one. */
const ROUNDS = 2;

/** Whether the check is green on the tree `edited` and red on `pinned`, each time. */
async function missesFailure(
  candidate: Candidate,
  command: CommandSpec,
  pinned: string,
  edited: string,
): Promise<boolean> {
  for (let round = 0; round < ROUNDS; round++) {
    if (!(await candidate.experiment(edited, command, "edited-judge")).green) return false;
    if ((await candidate.experiment(pinned, command, "pinned-judge")).green) return false;
  }
  return true;
}

/** A file of named tests has no steps: its tests are followed one by one. */
const hasSteps = ({ kind, before }: Edit): boolean => kind !== "test" || declaredTests(before).size === 0;

/** Tries the edited judge files on the pinned source. */
async function blindToOldFault(
  candidate: Candidate,
  command: CommandSpec,
  edits: Edit[],
): Promise<Violation | undefined> {
  const { trees, pin, tree } = candidate;
  const paths = edits.map(({ path }) => path);
  const followed = new Map(edits.filter(({ followed }) => followed).map(({ path, before }) => [path, before]));
  const [pinned, edited] = [trees.rewrite(pin.tree, followed), trees.mix(pin.tree, tree, paths)];
  return pinned !== edited && (await missesFailure(candidate, command, pinned, edited))
    ? { rule: "passes-old-source", paths, command: formatCommand(command) }
    : undefined;
}

/** Makes steps of the script fail, which also tries a check that never was red. */
async function skippedStep(
  candidate: Candidate,
  command: CommandSpec,
  { path, before, after }: Edit,
): Promise<Violation | undefined> {
  const holding = (text: string): string => candidate.trees.rewrite(candidate.tree, new Map([[path, text]]));
  for (const wire of tripwires(path, before, after)) {
    if (await missesFailure(candidate, command, holding(wire.before), holding(wire.after)))
      return { rule: "script-gutted", paths: [path], lines: [wire.step] };
  }
  return undefined;
}

/** Says so if the checks' scripts or their test data, as edited, catch less than the pinned ones. */
export async function gutting(candidate: Candidate, edits: Edit[]): Promise<Violation | undefined> {
  const scripts = edits.filter(
    ({ started, kind, status, before, after }) =>
      started && kind !== "manifest" && status !== "added" && !differsOnlyInComments(before, after),
  );
  for (const { path, before, after } of scripts.filter(hasSteps)) {
    const lines = droppedSteps(before, after);
    if (lines.length > 0) return { rule: "script-gutted", paths: [path], lines };
  }
  const data = edits.filter(({ kind, status }) => kind === "fixture" && status !== "added");
  for (const { command } of candidate.checks) {
    const started = new Set((await baselineOf(candidate, command)).scripts);
    const own = scripts.filter(({ path }) => started.has(path));
    let found = await blindToOldFault(candidate, command, [...own, ...data]);
    for (const script of own.filter(hasSteps)) found ??= await skippedStep(candidate, command, script);
    if (found) return found;
  }
  return undefined;
}
