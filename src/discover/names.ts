import type { CheckKind } from "proofloop/sdk";
import { BUILT_IN_READERS } from "../host/runners.ts";
import { checkOf } from "../prove/runner-calls.ts";

const words = (list: string): RegExp => new RegExp(` (${list.replaceAll(" ", "|")}) `);
const spaced = (name: string): string =>
  ` ${name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[^a-z\d]+/g, " ")} `;

const KINDS: [CheckKind, RegExp][] = [
  ["typecheck", words("typecheck\\w* types? typing tsc mypy pyright")],
  [
    "lint",
    words(
      "\\w*lint\\w* (format|fmt|prettier|style).(check|test) (check|test).(format\\w*|fmt|prettier|style) flake8 ruff rubocop clippy vet spell\\w* knip analy[sz]e",
    ),
  ],
  ["test", words("(run|unit|py|self|all)?tests? specs? unit e2e cov cover(age)?")],
  // A task may be named after its runner.
  [
    "test",
    words(
      BUILT_IN_READERS.flatMap(({ name, programs, results }) =>
        results && programs[0] === name && checkOf([name]) ? name : [],
      ).join(" "),
    ),
  ],
  ["build", words("build compile docs?")],
];
const NO_CHECK = words(
  "watch\\w* serve dev start ui debug open publish deploy release upload push fix\\w* write update\\w* bless " +
    "clea[nr]\\w* install setup prepare configure buildconf autogen bootstrap deps generate gen new create bench\\w* fuzz\\w* report",
);
const TESTS = words("(run|unit|self)?tests? specs? check");
const PARTIAL = words("e2e integration acceptance smoke browser live slow perf stress visual examples? docs? docker");

/** What a name promises. It counts only where the commands behind it cannot be read. */
export const kindByName = (name: string): CheckKind | undefined =>
  namesNoCheck(name) ? undefined : KINDS.find(([, pattern]) => pattern.test(spaced(name)))?.[0];

/** Whether a name says that this is for something else than checking, whatever it seems to run. */
export const namesNoCheck = (name: string): boolean => NO_CHECK.test(spaced(name));

/** Whether a word, such as `-M:test` or `__.test`, speaks of tests in so many words. */
export const namesTests = (word: string): boolean => TESTS.test(spaced(word));

/** Whether a name or command points at one special part of the tests. */
export const namesPart = (name: string): boolean => PARTIAL.test(spaced(name));

/** A name for "whatever must pass". */
export const namesAll = (name: string): boolean => /^(check|checks|ci|verify|validate|qa|all|default)$/i.test(name);

/** How sure a task's name alone makes it that this is the project's own way to check. */
export function confidenceByName(name: string): number {
  if (/^tests?$/i.test(name)) return name.length === 4 ? 0.8 : 0.76;
  if (/^(lint|type-?check|types)$/i.test(name)) return 0.6;
  if (/^(tests?[:_-](unit|all|ci|run)|(unit|run)[:_-]?tests?|unit|spec|check|build)$/i.test(name)) return 0.5;
  if (namesAll(name)) return 0.35;
  return (kindByName(name) ?? "build") === "build" ? 0 : 0.2;
}
