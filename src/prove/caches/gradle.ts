import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { appended, type ResultCache } from "./result-cache.ts";

/** Gradle keeps its record of what is up to date in `.gradle`, at the top of a build. */
const SIGNS = [".gradle", "build.gradle", "build.gradle.kts"];
const FOLDERS_SEARCHED = 100;

/** Whether `cwd` is in a Gradle build, or has one in a folder such as `android`. */
function hasBuild(cwd: string): boolean {
  if (SIGNS.some((name) => existsSync(join(cwd, name)))) return true;
  const folders = readdirSync(cwd, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return folders.slice(0, FOLDERS_SEARCHED).some(({ name }) => existsSync(join(cwd, name, ".gradle")));
}

/** A test task that has lost an output is out of date, as after `cleanTest`. What was compiled stays up to date. */
export const gradle: ResultCache = {
  env: ({ GRADLE_OPTS }) => ({ GRADLE_OPTS: appended(GRADLE_OPTS, " ", "-Dorg.gradle.caching=false") }),
  async forget(cwd) {
    if (!hasBuild(cwd)) return;
    const { glob } = await import("tinyglobby");
    const ignore = ["**/node_modules/**", "**/src/**", "**/build/{classes,resources,intermediates,generated,tmp}/**"];
    const options = { cwd, ignore, absolute: true, deep: 10, followSymbolicLinks: false };
    for (const file of await glob("**/build/test-results/*/binary/results*.bin", options))
      rmSync(file, { force: true });
  },
  reported:
    /(?:^|> Task )(?<name>(?::[\w.-]+)*:(?:test|test\w*UnitTest|[a-z]+Test))(?<cached> UP-TO-DATE| FROM-CACHE)?$/,
};
