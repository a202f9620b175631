// What the programs that a check starts say about its runner. Pure.
import type { OutsideRunner } from "../host/runner-stand-in.ts";
import { outsideRunners, programsOf } from "../host/runners.ts";
import type { Start } from "./masks/findings.ts";
import { isTestName, programName } from "./masks/tools.ts";

/** A program that is not followed, such as an interpreter or `docker run`, may start one that its arguments or its script name. */
function programsIn({ argv, purpose: { kind }, script = "" }: Start): string[] {
  const isKnown = kind === "tester" || kind === "chore" || kind === "assertion";
  // In a script, a program's name starts a string or ends a path.
  const named = script.match(/(?<=["'`/])[\w.-]+(?=["'` ])/g) ?? [];
  return (isKnown ? argv.slice(0, 1) : [...argv.flatMap((arg) => arg.split(/[\s"'`;&|()]+/)), ...named]).map(
    programName,
  );
}

/** The plugins' runners among `starts`, each with a folder that it runs in. */
export const outsideRunnersIn = (starts: Start[]): { runner: OutsideRunner; folder: string }[] =>
  outsideRunners().flatMap((runner) => {
    const own = starts.filter((start) =>
      [start.purpose.tool, ...programsIn(start)].some((name) => programsOf(runner).includes(name)),
    );
    return [...new Set(own.map(({ folder }) => folder))].map((folder) => ({ runner, folder }));
  });

function runsTests({ argv, purpose: { check } }: Start): boolean {
  const kind = check?.rule.kind;
  return kind === "test" || (kind === "named" && argv.slice(1).some(isTestName));
}

/** What stands between a check and the names of its tests. */
export interface UnreadRunner {
  name: string;
  /** `silent`: a known runner that printed no results. `unread`: one whose output no reader knows. */
  why: "unknown" | "unread" | "silent";
}

/** For a run of a check that gave no test results: the runner to blame, unless the check runs no tests at all. */
export function unreadRunner(starts: Start[], green: boolean): UnreadRunner | undefined {
  const outside = outsideRunnersIn(starts).map(({ runner }) => runner);
  const testers = starts.filter(runsTests).flatMap(({ purpose }) => purpose.check?.runner ?? []);
  const readable = [
    ...outside.filter(({ remote }) => remote),
    ...[...outside, ...testers].filter(({ results, reports }) => results || reports),
  ];
  // A red run may have ended before its first test, as when the code does not compile.
  if (readable[0]) return green ? { name: readable[0].name, why: "silent" } : undefined;
  if (testers[0]) return { name: testers[0].name, why: "unread" };
  const hasOtherChecks = starts.some(({ purpose }) => purpose.kind === "tester");
  const unknown = starts.find(
    ({ purpose: { kind }, ownProgram }) => ownProgram && (kind === "unit" || (kind === "program" && !hasOtherChecks)),
  );
  return unknown?.ownProgram ? { name: unknown.ownProgram, why: "unknown" } : undefined;
}
