// Finds the commands of a project that print a figure: benchmarks, coverage, sizes and counts of errors.

import { posix } from "node:path";
import type { MeasureRule, Pattern, Runner, Source, Task } from "proofloop/sdk";
import type { Aim } from "../contract/measure.ts";
import { provided } from "../host/registry.ts";
import { allRunners, programsOf } from "../host/runners.ts";
import { regexOf } from "../system/patterns.ts";
import { shellWord } from "../system/text.ts";
import { type DiscoveredCheck, discover } from "./discover.ts";
import { Folder } from "./folder.ts";
import { filesMatching, firstMatching } from "./glob.ts";
import { detectIn } from "./project.ts";

export interface DiscoveredMeasure {
  /** The one word by which a planner chooses it. */
  name: string;
  kind: "benchmark" | "coverage" | "size" | "errors";
  measure: string;
  figure?: string;
  count?: string;
  better: Aim["better"];
  source: Source;
}

type Found = Omit<DiscoveredMeasure, "name">;

const EACH_KIND = 4;
const FILES_READ = 200;
/** A line that starts with a place in a file, as compilers have it. */
const PLACE = String.raw`^\S+[(:]\d+[,:]`;

/** How to read a figure of this kind, with any of `patterns`. */
function readingOf(kind: MeasureRule["kind"], patterns: Pattern[]): Pick<Found, "figure" | "count" | "better"> {
  const pattern = [...new Set(patterns.map((one) => (typeof one === "string" ? one : one.source)))].join("|");
  if (kind === "errors") return { count: pattern, better: "lower" };
  return { figure: pattern, better: kind === "coverage" ? "higher" : "lower" };
}

/** For a command in which any runner may be at work. */
const patternsFor = (kind: MeasureRule["kind"]): Pattern[] =>
  allRunners().flatMap(({ measures = [] }) => measures.flatMap((rule) => (rule.kind === kind ? rule.reads : [])));

function fromTask({ name, command: measure, source }: Task): Found[] {
  const has = (word: RegExp): boolean => name.split(/[-_:./]/).some((part) => word.test(part));
  if (has(/^(?:watch|clean|open|serve|html|upload|publish|update|save|pre\w+|post\w+)$/i)) return [];
  if (has(/^(?:bench|benchmarks?|perf)$/i)) return [{ kind: "benchmark", measure, better: "lower", source }];
  if (has(/^(?:cov|cover|coverage)$/i))
    return [{ kind: "coverage", measure, ...readingOf("coverage", patternsFor("coverage")), source }];
  return has(/^(?:size|bundlesize)$/i) ? [{ kind: "size", measure, better: "lower", source }] : [];
}

const fromCheck = ({ command, kind, source, installed }: DiscoveredCheck): Found[] =>
  installed && (kind === "lint" || kind === "typecheck")
    ? [{ kind: "errors", measure: command, ...readingOf("errors", [PLACE, ...patternsFor("errors")]), source }]
    : [];

function fromRunner(folder: Folder, runner: Runner, checks: DiscoveredCheck[]): Found[] {
  const check = checks.find(
    ({ command, installed }) => installed && programsOf(runner).includes(command.split(/[ /]/).at(-1) ?? ""),
  )?.command;
  return (runner.measures ?? []).flatMap(({ kind, reads, offer }) => {
    if (!offer || (!check && offer.command.includes("{check}"))) return [];
    if (!check && runner.needs && !firstMatching(folder, runner.needs)) return [];
    const { source, flags } = regexOf(offer.pattern);
    const inFile = (file: string): Found[] =>
      [...(folder.peek(file) ?? "").matchAll(new RegExp(source, `${flags}g`))].map(([, name = ""]) => {
        const words = { name, check, folder: shellWord(`./${posix.dirname(file)}`.replace(/\/\.$/, "")) };
        const measure = offer.command.replace(
          /\{(name|check|folder)\}/g,
          (_, key: keyof typeof words) => words[key] ?? "",
        );
        return { kind, measure, ...readingOf(kind, [reads]), source: { file } };
      });
    return Iterator.from(filesMatching(folder, offer.files)).take(FILES_READ).flatMap(inFile).take(EACH_KIND).toArray();
  });
}

/** `checks` are those that discovery has found in `root`. None of the project's code is run. */
export async function discoverMeasures(root: string, checks: DiscoveredCheck[]): Promise<DiscoveredMeasure[]> {
  const folder = new Folder(root);
  const results = await Promise.all((await provided("detectors")).map(({ member }) => detectIn(folder, member)));
  const found = [
    ...results.flatMap(({ tasks }) => tasks.flatMap(fromTask)),
    ...allRunners().flatMap((runner) => fromRunner(folder, runner, checks)),
    ...checks.flatMap(fromCheck),
  ];
  const distinct = new Map(found.map((one) => [one.measure, one])).values();
  return [...Map.groupBy(distinct, ({ kind }) => kind).values()].flatMap((same) =>
    same
      .slice(0, EACH_KIND)
      .map((one, index) => ({ name: index === 0 ? one.kind : `${one.kind}-${index + 1}`, ...one })),
  );
}

export const measuresIn = async (root: string): Promise<DiscoveredMeasure[]> =>
  discoverMeasures(root, (await discover(root)).checks);
