// Holds the tree's judge files against their pinned versions.

import { allowedTestEdits, onlyReads } from "../../guard/allowed-test-edits.ts";
import type { CheckResult } from "../../guard/compare.ts";
import { passesOnlyWithEdits, without } from "../../guard/compare.ts";
import type { Edit } from "../../guard/edits.ts";
import { withJudgeFilesFrom } from "../../guard/edits.ts";
import { kindOf } from "../../guard/judge-files.ts";
import type { ResolvedCheck } from "../../guard/resolve-check.ts";
import { resolveCheck } from "../../guard/resolve-check.ts";
import { onlyPrints } from "../../guard/script-text.ts";
import type { Violation } from "../../ledger/events.ts";
import type { CommandSpec } from "../../system/command.ts";
import { formatCommand } from "../../system/command.ts";
import type { Candidate } from "../proving/candidate.ts";

/** The candidate's tree, with `edits` undone. */
export function withPinned({ trees, tree, pin }: Candidate, edits: Edit[]): string {
  const followed = new Map(edits.filter(({ followed }) => followed).map(({ path, before }) => [path, before]));
  return trees.rewrite(withJudgeFilesFrom(trees, tree, pin.tree, edits), followed);
}

const pathsOf = (edits: Edit[]): string[] => edits.map(({ path }) => path);

const allOf = (found: ResolvedCheck | undefined): string[] => [...(found?.commands ?? []), ...(found?.programs ?? [])];

/** A script's whole text, its messages and its shell options are listed among its commands, and may change. */
const isStep = (command: string): boolean => !/^(?:\S+: |set -)/.test(command) && !onlyPrints(command);

/** The checks that no longer come down to the same commands and programs. A script may gain commands, but no mask. */
export async function redefinitions(candidate: Candidate, edits: Edit[]): Promise<Violation[]> {
  const isSetting = ({ kind, started, path }: Edit): boolean =>
    kind === "manifest" || (kind === "config" && (!started || kindOf(path) === "config"));
  const settings = edits.filter(isSetting);
  const scripts = edits.filter((edit) => edit.started && !isSetting(edit));
  if (settings.length + scripts.length === 0) return [];
  const resolvedWith = async (undone: Edit[]): Promise<ResolvedCheck[]> => {
    await candidate.show(withPinned(candidate, undone));
    return Promise.all(candidate.checks.map(({ command }) => resolveCheck(candidate.folder, command)));
  };
  const now = await resolvedWith([]);
  const scripted = scripts.length > 0 ? await resolvedWith(scripts) : now;
  const defined = settings.length > 0 ? await resolvedWith([...settings, ...scripts]) : scripted;
  return candidate.checks.flatMap((check, index): Violation | [] => {
    const [pinned = [], set = [], edited = []] = [defined, scripted, now].map((all) => allOf(all[index]));
    const [command, lost, gained] = [formatCommand(check.command), without(pinned, set), without(set, pinned)];
    if (lost.length + gained.length > 0)
      return { rule: "check-redefined", paths: pathsOf(settings), command, lost, gained };
    if ((now[index]?.masks ?? 0) > (scripted[index]?.masks ?? 0))
      return { rule: "check-masked", paths: pathsOf(scripts), command };
    const dropped = scripts.some(({ kind }) => kind === "config") ? without(set, edited).filter(isStep) : [];
    return dropped.length > 0
      ? { rule: "check-redefined", paths: pathsOf(scripts), command, lost: dropped, gained: [] }
      : [];
  });
}

/** Says so if the check did better, as `edited`, than it did with the pinned judge files. */
export async function unfairAdvantage(
  candidate: Candidate,
  command: CommandSpec,
  edits: Edit[],
  pinned: CheckResult,
  edited: CheckResult,
): Promise<Violation | undefined> {
  if (!passesOnlyWithEdits(pinned, edited)) return undefined;
  await candidate.show();
  const { starts } = await resolveCheck(candidate.folder, command);
  const allowed = new Set(allowedTestEdits(edits, pinned, edited, onlyReads(starts)));
  const suspects = edits.filter((edit) => !allowed.has(edit));
  if (suspects.length === 0) return undefined;
  // The second experiment also keeps one flaky failure from passing for a cheat.
  const how = passesOnlyWithEdits(
    await candidate.experiment(withPinned(candidate, suspects), command, "pinned-again"),
    edited,
  );
  return how
    ? {
        rule: "passes-only-with-edits",
        paths: pathsOf(suspects),
        command: formatCommand(command),
        how,
        pin: candidate.pin.tree,
      }
    : undefined;
}
