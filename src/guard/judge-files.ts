// Which files judge the work, by the conventions of the common languages. Pure.
import { posix } from "node:path";
import { builtInRunners } from "../host/runners.ts";
import { once } from "../system/once.ts";
import { holdsInlineTests } from "./inline-tests.ts";
import { builtInManifest, isManifest } from "./manifests.ts";
import { runnerMatcher } from "./runner-globs.ts";

export type JudgeKind =
  /** Code that tests, or helps to. */
  | "test"
  /** Data that tests read: inputs, snapshots, expected output. */
  | "fixture"
  /** Says how a check runs. */
  | "config"
  /** Says that among other things. */
  | "manifest"
  /** Source that may hold tests. */
  | "inline";

const anyOf = (patterns: string, flags = ""): RegExp =>
  new RegExp(`^(?:${patterns.trim().split(/\s+/).join("|")})$`, flags);

const TEST_FOLDER = anyOf(
  String.raw`tests? specs? __\w*(?:test|mock|fixture|snapshot)s?__ .*[-_.]tests? e2e t test[-_]?(?:data|utils?|helpers?|support)
  (?:integration|unit|android)tests? testsuite fixtures? snapshots goldens? expected`,
  "i",
);
const TEST_NAME = anyOf(String.raw`tests?(?:[-_.].*)? .*[-_.](?:(?:unit)?tests?|spec)\.\w+ .*\.test-d\.ts
  \w*(?:Tests?|IT)\.(?:java|kt|scala|groovy|cs|fs|php|swift) .*\.t`);
const FIXTURE_NAME = anyOf(
  String.raw`.*\.(?:snap|snapshot|ambr|golden|expected) (?:expected|golden)(?:[-_.].*)? .*[-_.](?:expected|golden|approved|verified)\.\w+`,
);
/** Files from which any runner may be started. Each runner declares its own settings. */
const CONFIG_NAME = anyOf(String.raw`\.env\.test.* (?:GNUm|M|m)akefile \.?[Jj]ustfile [Tt]askfile\..*`);
/** What a built-in runner declares holds in any project and at any depth, whether or not a check is seen to start it. */
const builtIn = (member: "settings" | "judgeFiles"): (() => (path: string) => boolean) =>
  once(() =>
    runnerMatcher(
      builtInRunners().flatMap((runner) => runner[member] ?? []),
      true,
    ),
  );
const [isSetting, isRunnersTest] = [builtIn("settings"), builtIn("judgeFiles")];
/** A build file in one of these is what a test reads, and builds nothing. */
const DATA_FOLDER = /(?:^|\/)(?:(?:__)?fixtures?(?:__)?|test[-_]?data|test\/resources)\//i;
const CODE =
  /\.(?:[cm]?[jt]sx?|py|rs|go|rb|php|java|kts?|scala|groovy|[cf]s|swift|c|cc|cpp|h|hpp|exs?|erl|hs|ml|lua|pl|t|r|jl|dart|zig|clj|sh|bash|bats|ps1|feature)$/i;

export const isCode = (path: string): boolean => CODE.test(path);

/** What part the file at `path`, from the project's folder, plays in judging. Undefined for plain source. */
export function kindOf(path: string): JudgeKind | undefined {
  const name = posix.basename(path);
  const manifest = builtInManifest(name);
  if (manifest && !(manifest.parts && DATA_FOLDER.test(path))) return "manifest";
  if (CONFIG_NAME.test(name) || isSetting()(path)) return "config";
  const inTestFolder = path
    .split("/")
    .slice(0, -1)
    .some((folder) => TEST_FOLDER.test(folder));
  if (inTestFolder || isRunnersTest()(path) || (TEST_NAME.test(name) && (isCode(name) || !name.includes("."))))
    return isCode(name) ? "test" : "fixture";
  if (FIXTURE_NAME.test(name)) return "fixture";
  // A plugin may add judge files, and never make less of one.
  if (isManifest(name)) return "manifest";
  return holdsInlineTests(name) ? "inline" : undefined;
}
