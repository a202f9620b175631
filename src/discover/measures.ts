// Finds the commands of a project that print a figure: benchmarks, coverage, sizes and counts of errors.

import { posix } from "node:path";
import type { Source, Task } from "proofloop/sdk";
import type { Aim } from "../contract/measure.ts";
import { provided } from "../host/registry.ts";
import { shellWord } from "../system/text.ts";
import { type DiscoveredCheck, discover } from "./discover.ts";
import { Folder } from "./folder.ts";
import { filesMatching } from "./glob.ts";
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
/** The total of Istanbul, of Node's own runner and of coverage.py. */
const COVERAGE = { figure: String.raw`(?:ll files *\| *|^TOTAL .* )([\d.]+)`, better: "higher" } as const;
/** A line that starts with a place in a file, or one of ESLint's. */
const ERRORS = { count: String.raw`^\S+[(:]\d+[,:]|^ +\d+:\d+ +error `, better: "lower" } as const;

function fromTask({ name, command: measure, source }: Task): Found[] {
  const has = (word: RegExp): boolean => name.split(/[-_:./]/).some((part) => word.test(part));
  if (has(/^(?:watch|clean|open|serve|html|upload|publish|update|save|pre\w+|post\w+)$/i)) return [];
  if (has(/^(?:bench|benchmarks?|perf)$/i)) return [{ kind: "benchmark", measure, better: "lower", source }];
  if (has(/^(?:cov|cover|coverage)$/i)) return [{ kind: "coverage", measure, ...COVERAGE, source }];
  return has(/^(?:size|bundlesize)$/i) ? [{ kind: "size", measure, better: "lower", source }] : [];
}

function fromCheck(folder: Folder, { command, kind, source, installed }: DiscoveredCheck): Found[] {
  if (!installed) return [];
  if (kind === "lint" || kind === "typecheck") return [{ kind: "errors", measure: command, ...ERRORS, source }];
  const declares = (file: string): boolean => /pytest[-_]cov/.test(folder.peek(file) ?? "");
  const file =
    /\bpytest$/.test(command) &&
    [...filesMatching(folder, ["pyproject.toml", "setup.*", "*requirements*.txt"])].find(declares);
  return file
    ? [{ kind: "coverage", measure: `${command} --cov --cov-report=term`, ...COVERAGE, source: { file } }]
    : [];
}

function goBenchmarks(folder: Folder): Found[] {
  if (!folder.exists("go.mod")) return [];
  return Iterator.from(filesMatching(folder, ["**/*_test.go"]))
    .take(FILES_READ)
    .flatMap((file) =>
      [...(folder.peek(file) ?? "").matchAll(/^func (Benchmark\w*)\(/gm)].map(
        ([, name]): Found => ({
          kind: "benchmark",
          measure: `go test -run '^$' -bench '^${name}$' ${shellWord(`./${posix.dirname(file)}`.replace(/\/\.$/, ""))}`,
          figure: String.raw`([\d.]+) ns/op`,
          better: "lower",
          source: { file },
        }),
      ),
    )
    .take(EACH_KIND)
    .toArray();
}

/** `checks` are those that discovery has found in `root`. None of the project's code is run. */
export async function discoverMeasures(root: string, checks: DiscoveredCheck[]): Promise<DiscoveredMeasure[]> {
  const folder = new Folder(root);
  const results = await Promise.all((await provided("detectors")).map(({ member }) => detectIn(folder, member)));
  const found = [
    ...results.flatMap(({ tasks }) => tasks.flatMap(fromTask)),
    ...goBenchmarks(folder),
    ...checks.flatMap((check) => fromCheck(folder, check)),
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
