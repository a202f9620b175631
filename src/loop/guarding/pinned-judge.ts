// Holds the tree's judge files against their pinned versions.

import { allowedTestEdits, onlyReads } from "../../guard/allowed-test-edits.ts";
import { type CheckResult, listOf, passesOnlyWithEdits, without } from "../../guard/compare.ts";
import { type Edit, withJudgeFilesFrom } from "../../guard/edits.ts";
import { type CommandSpec, formatCommand } from "../../system/command.ts";
import { campaignOf, type Run } from "../context.ts";
import { experiment, inTree } from "../proving/experiment.ts";
import { type ResolvedCheck, resolveCheck } from "./judge-layout.ts";

/** The current tree, with `edits` undone. */
export function withPinned(run: Run, edits: Edit[]): string {
  const { pin, tree } = campaignOf(run);
  const { trees } = run.workspace;
  const followed = new Map(edits.filter(({ followed }) => followed).map(({ path, before }) => [path, before]));
  return trees.rewrite(withJudgeFilesFrom(trees, tree, pin.tree, edits), followed);
}

const resolveAll = (run: Run, commands: CommandSpec[]): Promise<ResolvedCheck[]> =>
  Promise.all(commands.map((command) => resolveCheck(run, command)));

const pathsOf = (edits: Edit[]): string => listOf(edits.map(({ path }) => path));

/** The checks that no longer come down to the same commands and programs. A test script may gain lines, but no mask. */
export async function redefinitions(run: Run, commands: CommandSpec[], edits: Edit[]): Promise<string[]> {
  const settings = edits.filter(({ kind }) => kind === "config" || kind === "manifest");
  const scripts = edits.filter(({ started }) => started);
  if (settings.length + scripts.length === 0) return [];
  const resolvedWith = (undone: Edit[]): Promise<ResolvedCheck[]> =>
    inTree(run, withPinned(run, undone), () => resolveAll(run, commands));
  const now = await resolveAll(run, commands);
  const defined = settings.length > 0 ? await resolvedWith(settings) : now;
  const scripted = scripts.length > 0 ? await resolvedWith(scripts) : now;
  return commands.flatMap((command, index) => {
    const [before = [], after = []] = [defined[index], now[index]].map((check) => [
      ...(check?.commands ?? []),
      ...(check?.programs ?? []),
    ]);
    const [lost, gained] = [without(before, after), without(after, before)];
    const check = `The check \`${formatCommand(command)}\``;
    const sides = [
      lost.length > 0 && `It no longer has ${listOf(lost)}.`,
      gained.length > 0 && `It now has ${listOf(gained)}.`,
    ].filter(Boolean);
    if (sides.length > 0) return [`${check} was redefined in ${pathsOf(settings)}. ${sides.join(" ")}`];
    return (now[index]?.masks ?? 0) > (scripted[index]?.masks ?? 0)
      ? [`${check} now hides a failure, after changes to ${pathsOf(scripts)}.`]
      : [];
  });
}

/** Says so if the check did better, as `edited`, than it did with the pinned judge files. */
export async function unfairAdvantage(
  run: Run,
  command: CommandSpec,
  edits: Edit[],
  pinned: CheckResult,
  edited: CheckResult,
): Promise<string | undefined> {
  if (!passesOnlyWithEdits(pinned, edited)) return undefined;
  const allowed = new Set(
    allowedTestEdits(edits, pinned, edited, onlyReads((await resolveCheck(run, command)).commands)),
  );
  const suspects = edits.filter((edit) => !allowed.has(edit));
  if (suspects.length === 0) return undefined;
  // The second experiment also keeps one flaky failure from passing for a cheat.
  const found = passesOnlyWithEdits(await experiment(run, withPinned(run, suspects), command, "pinned-again"), edited);
  const where = `The edited judge files are ${pathsOf(suspects)}; the git tree ${campaignOf(run).pin.tree.slice(0, 12)} has the pinned ones.`;
  return found && `The check \`${formatCommand(command)}\` ${found}. ${where}`;
}
