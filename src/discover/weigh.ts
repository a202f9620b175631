import type { CheckKind, DetectedCheck, Source, Task } from "proofloop/sdk";
import { neededArguments } from "./arguments.ts";
import type { Folder } from "./folder.ts";
import { kindOf, Reader } from "./meaning.ts";
import { type Context, mentionReader } from "./mentions.ts";
import { confidenceByName, kindByName, namesNoCheck } from "./names.ts";
import type { DetectorResult } from "./project.ts";
import { type Candidate, type RankedCheck, rank } from "./rank.ts";
import { SetUp } from "./set-up.ts";
import { callsIn } from "./shell.ts";
import { Tasks } from "./tasks.ts";

type Found = Omit<Candidate, "detector"> & { takes?: RegExp };

const ITEM_LIMIT = 2000;

function fromCheck({ command, kind, source, takes, confidence = 0.5 }: DetectedCheck, { reader }: Context): Found[] {
  const { hazard, reaches, leaves } = reader.script(command);
  const key = reader.call(callsIn(command).at(-1)?.words ?? []).tool?.key ?? command;
  return hazard ? [] : [{ command, kind, source, takes, key, reaches, leaves, weight: confidence }];
}

/** Any task that runs tests is worth listing, but of the many that build something, only the main one. */
function weightOf(name: string, kind: CheckKind, isMain: boolean): number {
  const byName = confidenceByName(name);
  if (kind === "build") return byName > 0.2 ? byName : isMain ? 0.2 : 0;
  return kind === "test" || kind === "all" ? Math.max(byName, 0.1) : byName;
}

function fromTask(task: Task, { reader, setUp }: Context): Found[] {
  if (namesNoCheck(task.name)) return [];
  const meaning = reader.task(task);
  const reached = kindOf(meaning);
  // A build that also lints is still the build.
  const named = meaning.kinds.find((each) => each === kindByName(task.name));
  const kind = reached === "all" || reached === "test" ? reached : (named ?? reached);
  if (!kind || meaning.hazard) return [];
  const { command, source, takes } = task;
  const { reaches, leaves } = meaning;
  const main = reader.call(command.split(" ", 1));
  const isMain = main.tasks?.[0] === task;
  const weight = task.confidence ?? weightOf(task.name, kind, isMain);
  // A target that is named after the file that it builds is started without its name.
  const written = isMain && confidenceByName(task.name) === 0 ? (main.words[0] ?? command) : command;
  const steps = setUp.beforeTask(meaning, main.hazard || isMain ? undefined : main.tasks?.[0]);
  return [{ command: written, kind, source, takes, key: command, reaches, leaves, weight, setUp: steps }];
}

/** Works out what everything that the detectors found does, and ranks the checks among it. */
export function weigh(results: DetectorResult[], folder: Folder): RankedCheck[] {
  const reader = new Reader(folder, new Tasks(results.flatMap(({ tasks }) => tasks)));
  const context = { reader, folder, setUp: new SetUp(folder) };
  const each = <Item extends { source: Source }, Out>(items: Item[], detector: string, read: (item: Item) => Out[]) =>
    items.slice(0, ITEM_LIMIT + 1).flatMap((item, at) => {
      try {
        if (at === ITEM_LIMIT) throw new Error(`Only the first ${ITEM_LIMIT} commands of its kind were read.`);
        return read(item).map((out) => ({ ...out, detector }));
      } catch (error) {
        folder.report(item.source.file, error);
        return [];
      }
    });
  const found = results.flatMap(({ detector, checks, tasks }) => [
    ...each(
      tasks.toSorted((a, b) => Number(confidenceByName(b.name) > 0.2) - Number(confidenceByName(a.name) > 0.2)),
      detector,
      (task) => fromTask(task, context),
    ),
    ...each(checks, detector, (check) => fromCheck(check, context)),
  ]);
  const ballots = results.flatMap(({ detector, mentions }) => each(mentions, detector, mentionReader(context)));
  const completed = found.map((candidate) => {
    const needed = candidate.takes && neededArguments(candidate.key, candidate.takes, ballots, folder);
    return needed ? { ...candidate, command: `${candidate.command} ${needed}` } : candidate;
  });
  return rank(completed, ballots);
}
