// The judge files that no convention shows: those of `workspace.pin`, and those of the plugins' runners. Pure.
import { posix } from "node:path";
import type { Runner } from "proofloop/sdk";
import { matcher, pinnedGlobs } from "../system/globs.ts";
import { runnerMatcher } from "./runner-globs.ts";

/** A runner that a check starts, and where: from the top of the repository. */
export interface RunnerAt {
  runner: Runner;
  folder: string;
}

export type Declared = "tests" | "settings";

/** What the contract or one of the runners makes of a path from the top of the repository. */
export function declaredFiles(
  { pin = [], plugins = [] }: { pin?: string[]; plugins?: string[] },
  runners: RunnerAt[],
  prefix: string,
): (path: string) => Declared | undefined {
  const [isPinned, isPlugin] = [matcher(pinnedGlobs(pin), prefix), matcher(plugins, prefix)];
  const matching = (member: "judgeFiles" | "settings"): ((path: string) => boolean) => {
    const tests = runners.flatMap(({ runner, folder }) => {
      const matches = runnerMatcher(runner[member] ?? []);
      return [folder, prefix].map((base) => (path: string) => matches(posix.relative(`/${base}`, `/${path}`)));
    });
    return (path) => tests.some((test) => test(path));
  };
  const [isTest, isSetting] = [matching("judgeFiles"), matching("settings")];
  return (path) =>
    isSetting(path) || isPlugin(path) ? "settings" : isPinned(path) || isTest(path) ? "tests" : undefined;
}
