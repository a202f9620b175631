import type { Detection, Detector, Project } from "proofloop/sdk";
import * as v from "valibot";
import { messageOf } from "../system/errors.ts";
import { valid } from "../system/json.ts";
import { oneLine } from "../system/text.ts";
import { Folder, Reported, type Unreadable } from "./folder.ts";
import { filesMatching, firstMatching } from "./glob.ts";

export interface DetectorResult extends Required<Detection> {
  detector: string;
  /** The files that its globs matched. With none, it was not called. */
  matches: string[];
  /** Why it gave nothing: it threw, or its result has the wrong shape. */
  failure?: Unreadable;
}

const Text = v.pipe(v.string(), v.trim(), v.nonEmpty());
const common = {
  source: v.object({ file: Text, line: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1))) }),
  confidence: v.optional(v.pipe(v.number(), v.minValue(0), v.maxValue(1))),
};
const Check = v.object({
  command: Text,
  kind: v.picklist(["test", "lint", "typecheck", "build", "all"]),
  takes: v.optional(v.instance(RegExp)),
  ...common,
});
const Task = v.object({
  name: v.string(),
  command: Text,
  aliases: v.optional(v.array(v.string())),
  runs: v.optional(v.string()),
  takes: v.optional(v.instance(RegExp)),
  ...common,
});
const Mention = v.object({
  script: v.string(),
  folder: v.optional(v.string()),
  aboutTests: v.optional(v.boolean()),
  gates: v.optional(v.boolean()),
  job: v.optional(v.string()),
  title: v.optional(v.string()),
  ...common,
});
const Result = v.object({
  checks: v.array(Check),
  tasks: v.optional(v.array(Task), []),
  mentions: v.optional(v.array(Mention), []),
});

const projectOf = (folder: Folder, matches: string[]): Project => ({
  matches,
  exists: async (path) => folder.exists(path),
  text: async (path) => folder.text(path),
  read: async (path, parse) => folder.read(path, parse),
  glob: async (...globs) => [...filesMatching(folder, globs)],
  first: async (...globs) => firstMatching(folder, globs),
  tasks: async (runner, path) => (await import("./task-files/index.ts")).tasksIn(folder, runner, path),
});

/** Runs one detector on a folder that several may share. It never throws. */
export async function detectIn(folder: Folder, detector: Detector): Promise<DetectorResult> {
  const nothing: DetectorResult = { detector: detector.name, matches: [], checks: [], tasks: [], mentions: [] };
  try {
    nothing.matches = [...filesMatching(folder, detector.files)];
    if (nothing.matches.length === 0) return nothing;
    const found = await detector.detect(projectOf(folder, [...nothing.matches]));
    return { ...nothing, ...valid(Result, found, "its result") };
  } catch (error) {
    if (error instanceof Reported) return nothing;
    const problem = oneLine(`The detector ${detector.name} failed: ${messageOf(error)}`, 300);
    return { ...nothing, failure: { file: nothing.matches[0] ?? ".", problem, detector: detector.name } };
  }
}

/** What one detector finds in `root`, unranked. `unreadable` has the files that it could not read, and its `failure`. */
export async function runDetector(
  detector: Detector,
  root: string,
): Promise<DetectorResult & { unreadable: Unreadable[] }> {
  const folder = new Folder(root);
  const result = await detectIn(folder, detector);
  return { ...result, unreadable: [...folder.unreadable.values(), ...(result.failure ? [result.failure] : [])] };
}
