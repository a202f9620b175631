// Finds the arguments that a project always gives to a check.
import { shellWord } from "../system/text.ts";
import type { Folder } from "./folder.ts";
import type { Vote } from "./mentions.ts";
import { kindByName, namesNoCheck } from "./names.ts";
import { pathsExist, SECRET } from "./written.ts";

/** The share of calls that must pass some. */
const USUAL = 0.75;
const FOR_EVERYTHING = /\ball\b/;

/** The arguments that `takes` matches and that CI and the guides usually give to `key`. CI's own come first. */
export function neededArguments(key: string, takes: RegExp, votes: Vote[], folder: Folder): string | undefined {
  const pattern = new RegExp(`(?<=^| )(?:${takes.source})(?= |$)`, "g");
  const isNeeded = (arg: string): boolean => !/^[\w.][^ =]*$/.test(arg) || key.includes("/") || folder.exists(arg);
  const givenBy = (sources: Vote[]): string[] =>
    sources
      .flatMap(({ leaves }) => leaves)
      .filter((leaf) => leaf.key === key && !leaf.narrow && !leaf.folder)
      .flatMap(({ words: [, ...args] }) => {
        const line = args.map(shellWord).join(" ");
        const found = (line.match(pattern) ?? []).filter(isNeeded).join(" ");
        // A variable may hold anything, so such a call says nothing.
        const isUnclear = (found || line).includes("$") || SECRET.test(found) || found.length > 200;
        // With `--build-image` or `--unit-only`, a project's own script does other work than to run its tests.
        const isOther =
          key.includes("/") &&
          (namesNoCheck(found) || /-only\b/.test(found) || (kindByName(found) ?? "test") !== "test");
        return isUnclear || isOther || !pathsExist(found.split(" "), "", folder) ? [] : found;
      });
  const given = [true, undefined].flatMap((gates) => givenBy(votes.filter((vote) => vote.gates === gates)));
  const isUsual = given[0] && given.filter(Boolean).length > given.length * USUAL;
  return !isUsual ? undefined : (given.find((args) => FOR_EVERYTHING.test(args)) ?? given[0]);
}
