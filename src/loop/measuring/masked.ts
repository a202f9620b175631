// A figure that comes from a crash which the measure hides is no figure.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { kindOf } from "../../guard/judge-files.ts";
import { failureText } from "../../measure/run.ts";
import { median } from "../../measure/statistics.ts";
import type { Watched } from "../../measure/watch.ts";
import { FAILURES_FILE, failuresIn, hiddenCrash, isShellScript, watched } from "../../measure/watch.ts";
import { maskText } from "../../prove/masked.ts";
import { analyseMasks } from "../../prove/masks/analyse.ts";
import { losesStatus } from "../../prove/masks/repairs.ts";
import { formatCommand, stepsOf } from "../../system/command.ts";
import { Refusal } from "../../system/errors.ts";
import { readTextIfPresent } from "../../system/files.ts";
import { doing } from "../journal.ts";
import type { Candidate } from "../proving/candidate.ts";
import type { Numbered, Turns } from "./turns.ts";
import { runOn } from "./turns.ts";

/** Refuses a measure whose task file, such as a makefile, drops a failure: no run can be watched in there. */
export async function requireUnmaskedTasks({ folder, journal }: Candidate, subject: Numbered): Promise<void> {
  const { command } = subject.measure;
  if (subject.criterion.allowMasked) return;
  const masks = (await analyseMasks(command, folder.directory, folder.env)).masks.filter(
    (mask) => losesStatus(mask) && /^(?:config|manifest)$/.test(kindOf(mask.file ?? "") ?? ""),
  );
  if (masks.length === 0) return;
  throw new Refusal(
    `The measure \`${formatCommand(command)}\` is masked, so a crash could give a figure:\n${journal.ledger.redact(masks.map(maskText).join("\n"))}`,
    "Repair it, or give `measure` the command itself. If it is meant so, give the criterion `allowMasked: true`.",
  );
}

/** One run on `tree` in which the measure's own shell notes what fails. Undefined if it has none. */
async function watchedRun(
  candidate: Candidate,
  { id, measure }: Numbered,
  scripts: string[],
  tree: string,
): Promise<(Watched & { excerpt: string }) | undefined> {
  const [{ trees, folder, journal }, { parse }] = [candidate, await import("unbash")];
  const watch = (text: string): string | undefined => watched(text, parse(text));
  const [[program, flag, text = "", ...args] = [], ...more] = await stepsOf(measure.command);
  const line = /^(?:ba)?sh$/.test(program ?? "") && /^-\w*c$/.test(flag ?? "") && more.length === 0 && watch(text);
  const texts = [...trees.texts(tree, scripts)].flatMap(([path, script]): [string, string][] => {
    const marked = isShellScript(path, script) && watch(script);
    return marked ? [[path, marked]] : [];
  });
  if (!line && texts.length === 0) return undefined;

  using _step = doing(journal, `measuring ${id}, with a watch for crashes`);
  const [command, file] = [
    line ? [`${program}`, `${flag}`, line, ...args] : measure.command,
    join(folder.root, ".failures"),
  ];
  const env = { [FAILURES_FILE]: file };
  const { excerpt, wroteErrors } = await runOn(
    candidate,
    trees.rewrite(tree, new Map(texts)),
    { ...measure, command },
    { env },
  );
  const failures = failuresIn(journal.ledger.redact(readTextIfPresent(file) ?? ""));
  rmSync(file, { force: true });
  return { failures, excerpt, complained: wroteErrors || (!!measure.count && excerpt !== "") };
}

/** `turns`, or the failure of its own side if that figure comes from a crash. `scripts` define the measure. */
export async function unlessCrashed(
  candidate: Candidate,
  subject: Numbered,
  scripts: string[],
  trees: { own: string; other?: string },
  turns: Turns,
): Promise<Turns> {
  if (turns.failure || subject.criterion.allowMasked) return turns;
  const own = await watchedRun(candidate, subject, scripts, trees.own);
  if (!own?.failures.size) return turns;
  const other = trees.other ? await watchedRun(candidate, subject, scripts, trees.other) : undefined;
  const fault = hiddenCrash(subject.measure, median(turns.own), own, other?.failures);
  return fault
    ? { ...turns, answer: false, failure: { side: "own", text: failureText({ fault }, own.excerpt) } }
    : turns;
}
