// A measure and its inputs are pinned like a check.

import type { Measure } from "../../contract/measure.ts";
import { measureOf } from "../../contract/measure.ts";
import type { Edit } from "../../guard/edits.ts";
import { judgeEdits, withJudgeFilesFrom } from "../../guard/edits.ts";
import type { Surroundings } from "../../guard/measure-inputs.ts";
import { bearsOnMeasure, definingScripts, inputsAmong } from "../../guard/measure-inputs.ts";
import { resolveCheck } from "../../guard/resolve-check.ts";
import type { Violation } from "../../ledger/events.ts";
import { isSteady } from "../../ledger/series.ts";
import type { Rounds } from "../../measure/rule.ts";
import { isGain } from "../../measure/rule.ts";
import { isShellScript } from "../../measure/watch.ts";
import { spreadText } from "../../measure/words.ts";
import { pathIn } from "../../prove/in-folder.ts";
import { formatCommand } from "../../system/command.ts";
import { campaignOf } from "../journal.ts";
import type { Candidate, Keeper } from "../proving/candidate.ts";
import { declaredIn } from "../proving/declared.ts";
import type { Numbered, Subject } from "./turns.ts";
import { byTurns } from "./turns.ts";

/** The criteria that are numbers. */
export const subjectsOf = ({ contract, journal }: Keeper): Numbered[] =>
  contract.criteria.flatMap((criterion) => {
    const [{ id }, measure] = [criterion, measureOf(criterion)];
    return measure ? { id, criterion, measure, series: campaignOf(journal).histories.get(id)?.series } : [];
  });

export interface Definition {
  scripts: string[];
  /** The shell that the measure comes down to. */
  commands: string;
}

/** What defines the measure in the candidate's tree. */
export async function definitionIn(candidate: Candidate, measure: Measure): Promise<Definition> {
  const { folder, trees, tree } = candidate;
  await candidate.show();
  const resolved = await resolveCheck(folder, measure.command, true);
  const unpinned = candidate.isUnpinned();
  const started = resolved.scripts.flatMap((file) => pathIn(folder.root, file) ?? []);
  const scripts = definingScripts(measure, started).filter((path) => !unpinned(path));
  const shell = [...trees.texts(tree, scripts)].flatMap(([path, text]) => (isShellScript(path, text) ? text : []));
  return { scripts, commands: [formatCommand(measure.command), ...resolved.commands, ...shell].join("\n") };
}

/** The paths in which the candidate differs from `from`, by whether that is a maker's doing or stands so in the pin. */
function changesSince(candidate: Candidate, from: string): { makers: string[]; pinned: string[] } {
  const { trees, pin, tree } = candidate;
  const [unpinned, edited] = [candidate.isUnpinned(), new Set(trees.changedPaths(pin.tree, tree))];
  const paths = trees.changedPaths(from, tree).filter((path) => !unpinned(path));
  const { makers = [], pinned = [] } = Object.groupBy(paths, (path) => (edited.has(path) ? "makers" : "pinned"));
  return { makers, pinned };
}

/** Those of `changed` that the measure depends on. It is judged by the pinned tree, in which no maker has had a say. */
function inputsOf(
  candidate: Candidate,
  measure: Measure,
  { commands, scripts }: Definition,
  changed: string[],
): string[] {
  if (changed.length === 0) return [];
  const { trees, prefix, pin } = candidate;
  const within = (paths: string[]): string[] =>
    paths.flatMap((path) => (path.startsWith(prefix) ? path.slice(prefix.length) : []));
  const whole = (paths: string[]): string[] => paths.map((path) => prefix + path);
  const around: Surroundings = {
    commands,
    scripts: within(scripts),
    paths: () => within(trees.paths(pin.tree)),
    read: (wanted) =>
      [...trees.texts(pin.tree, whole(wanted))].map(([path, text]) => ({ path: path.slice(prefix.length), text })),
    holding: (word) => within(trees.holding(pin.tree, [word], { anyCase: true })),
  };
  return whole(inputsAmong(within(changed), measure, around));
}

/** An older tree with the measure as a person has since changed it, so that both sides are measured in the same way. */
export function withSameMeasure(candidate: Candidate, measure: Measure, definition: Definition, older: string): string {
  const allowed = new Set(campaignOf(candidate.journal).allowed.flatMap(({ files }) => files));
  const paths = changesSince(candidate, older).pinned.filter((path) => !allowed.has(path));
  const scripts = paths.filter((path) => definition.scripts.includes(path));
  return candidate.trees.mix(older, candidate.tree, [
    ...new Set([...scripts, ...inputsOf(candidate, measure, definition, paths)]),
  ]);
}

/** The measures' scripts that the unlanded work has changed. */
export function editedMeasures(candidate: Candidate): Violation[] {
  return subjectsOf(candidate).flatMap(({ measure, series }): Violation | [] => {
    const paths = changesSince(candidate, candidate.branch.headTree()).makers.filter((path) =>
      series?.scripts.includes(path),
    );
    return paths.length > 0 ? { rule: "measure-edited", paths, command: formatCommand(measure.command) } : [];
  });
}

/** How the edits to `files`, which the tree `other` lacks, help the figure. `hasGained`: the candidate has been found a gain. */
async function helpText(
  candidate: Candidate,
  subject: Subject,
  { other, files, hasGained }: { other: string; files: string[]; hasGained: boolean },
): Promise<string | undefined> {
  const rule = (rounds: Rounds): boolean | undefined => isGain(subject.measure.aim, rounds);
  // A linter also finds errors in files of settings, and mending those is work.
  const except = files.map((path) => path.slice(candidate.prefix.length));
  const turns = await byTurns(candidate, { ...subject, except }, { own: candidate.tree, other }, rule);
  if (turns.failure) return "gives no figure without them";
  if (turns.answer)
    return `gives ${spreadText(turns.own, turns.unit)} with them, and ${spreadText(turns.other)} without`;
  if (!hasGained || (turns.steady && isSteady(turns.own) && isSteady(turns.other))) return undefined;
  // Noise may have hidden their help, so the gain must show without them.
  const landed = candidate.branch.headTree();
  const holds = other !== landed && (await byTurns(candidate, subject, { own: other, other: landed }, rule)).answer;
  return holds ? undefined : "shows no gain without them";
}

/** Measures the candidate against itself without its edits to the measure's inputs and settings. Says so if they help. */
export async function helpFromEdits(
  candidate: Candidate,
  subject: Subject,
  hasGained: boolean,
): Promise<{ violation: Violation; edits: Edit[] } | undefined> {
  const [{ trees, tree, prefix }, { measure }, landed] = [candidate, subject, candidate.branch.headTree()];
  const definition = await definitionIn(candidate, measure);
  const paths = new Set(changesSince(candidate, landed).makers);
  const layout = { prefix, scripts: new Set<string>(), declared: await declaredIn(candidate, [measure.command], []) };
  const judged = judgeEdits(trees, landed, tree, layout);
  const data = new Set(inputsOf(candidate, measure, definition, [...paths]));
  const inputs = judgeEdits(trees, landed, tree, { ...layout, data }).filter(({ path }) => data.has(path));
  const edits = [
    ...inputs,
    ...judged.filter(
      (edit) =>
        paths.has(edit.path) && !data.has(edit.path) && (layout.declared(edit.path) || bearsOnMeasure(measure, edit)),
    ),
  ];
  if (edits.length === 0) return undefined;
  const [other, files] = [withJudgeFilesFrom(trees, tree, landed, edits), edits.map(({ path }) => path)];
  const how = await helpText(candidate, subject, { other, files, hasGained });
  if (!how) return undefined;
  return { violation: { rule: "measure-helped", paths: files, command: formatCommand(measure.command), how }, edits };
}
