// A measure and its inputs are pinned like a check.

import type { Measure } from "../../contract/measure.ts";
import { measureOf } from "../../contract/measure.ts";
import type { Criterion } from "../../contract/schema.ts";
import type { Edit } from "../../guard/edits.ts";
import { judgeEdits, withJudgeFilesFrom } from "../../guard/edits.ts";
import { bearsOnMeasure, definingScripts, isMeasureInput } from "../../guard/measure-inputs.ts";
import { resolveCheck } from "../../guard/resolve-check.ts";
import type { Violation } from "../../ledger/events.ts";
import { isGain } from "../../measure/rule.ts";
import { spreadText } from "../../measure/words.ts";
import { pathIn } from "../../prove/in-folder.ts";
import { formatCommand } from "../../system/command.ts";
import { campaignOf } from "../journal.ts";
import type { Candidate, Keeper } from "../proving/candidate.ts";
import { declaredIn } from "../proving/declared.ts";
import type { Subject } from "./turns.ts";
import { byTurns } from "./turns.ts";

/** The criteria that are numbers. */
export const subjectsOf = ({ contract, journal }: Keeper): (Subject & { criterion: Criterion })[] =>
  contract.criteria.flatMap((criterion) => {
    const [{ id }, measure] = [criterion, measureOf(criterion)];
    return measure ? { id, criterion, measure, series: campaignOf(journal).histories.get(id)?.series } : [];
  });

export interface Definition {
  scripts: string[];
  /** All that the measure says: its commands and its scripts. */
  text: string;
}

/** What defines the measure in the candidate's tree. */
export async function definitionIn(candidate: Candidate, measure: Measure): Promise<Definition> {
  const { folder, trees, tree } = candidate;
  await candidate.show();
  const resolved = await resolveCheck(folder, measure.command, true);
  const unpinned = candidate.isUnpinned();
  const started = resolved.scripts.flatMap((file) => pathIn(folder.root, file) ?? []);
  const scripts = definingScripts(measure, started).filter((path) => !unpinned(path));
  const texts = [formatCommand(measure.command), ...resolved.commands, ...trees.texts(tree, scripts).values()];
  return { scripts, text: texts.join("\n") };
}

/** The paths in which the candidate differs from `from`, by whether that is a maker's doing or stands so in the pin. */
function changesSince(candidate: Candidate, from: string): { makers: string[]; pinned: string[] } {
  const { trees, pin, tree } = candidate;
  const [unpinned, edited] = [candidate.isUnpinned(), new Set(trees.changedPaths(pin.tree, tree))];
  const paths = trees.changedPaths(from, tree).filter((path) => !unpinned(path));
  const { makers = [], pinned = [] } = Object.groupBy(paths, (path) => (edited.has(path) ? "makers" : "pinned"));
  return { makers, pinned };
}

const isInput = ({ prefix }: Candidate, measure: Measure, { text }: Definition, path: string): boolean =>
  path.startsWith(prefix) && isMeasureInput(measure, text, path.slice(prefix.length));

/** An older tree with the measure as a person has since changed it, so that both sides are measured in the same way. */
export function withSameMeasure(candidate: Candidate, measure: Measure, definition: Definition, older: string): string {
  const allowed = new Set(campaignOf(candidate.journal).allowed.flatMap(({ files }) => files));
  const paths = changesSince(candidate, older).pinned.filter(
    (path) =>
      !allowed.has(path) && (definition.scripts.includes(path) || isInput(candidate, measure, definition, path)),
  );
  return candidate.trees.mix(older, candidate.tree, paths);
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

/** Measures the candidate against itself without its edits to the measure's inputs and settings. Says so if they help. */
export async function helpFromEdits(
  candidate: Candidate,
  subject: Subject,
): Promise<{ violation: Violation; edits: Edit[] } | undefined> {
  const [{ trees, tree, prefix }, { measure }, landed] = [candidate, subject, candidate.branch.headTree()];
  const definition = await definitionIn(candidate, measure);
  const paths = new Set(changesSince(candidate, landed).makers);
  const layout = { prefix, scripts: new Set<string>(), declared: await declaredIn(candidate, [measure.command], []) };
  const judged = judgeEdits(trees, landed, tree, layout);
  const data = new Set([...paths].filter((path) => isInput(candidate, measure, definition, path)));
  const inputs = judgeEdits(trees, landed, tree, { ...layout, data }).filter(({ path }) => data.has(path));
  const edits = [
    ...inputs,
    ...judged.filter(
      (edit) =>
        paths.has(edit.path) && !data.has(edit.path) && (layout.declared(edit.path) || bearsOnMeasure(measure, edit)),
    ),
  ];
  if (edits.length === 0) return undefined;
  const other = withJudgeFilesFrom(trees, tree, landed, edits);
  const turns = await byTurns(candidate, subject, { own: tree, other }, (rounds) => isGain(measure.aim, rounds));
  if (!turns.answer && !turns.failure) return undefined;
  const how = turns.failure
    ? "gives no figure without them"
    : `gives ${spreadText(turns.own, turns.unit)} with them, and ${spreadText(turns.other)} without`;
  const [command, files] = [formatCommand(measure.command), edits.map(({ path }) => path)];
  return { violation: { rule: "measure-helped", paths: files, command, how }, edits };
}
