// Patterns for command lines. They are text, so that only those of a program that is met are ever compiled.
import type { CheckKind, CheckRule, Runner } from "proofloop/sdk";

/** One of `choices` is the subcommand: only options, and their values, stand before it. */
export const verb = (choices: string): string => String.raw`^\S+ (?:[-+]\S+ (?:[^-+\s]\S* )??)*?(?:${choices})(?: |$)`;

/** One of `choices` is any of the arguments. */
export const word = (choices: string): string => ` (?:${choices})(?: |$)`;

/** A check for each kind, with the subcommands that make it. */
export const verbs = (kinds: Partial<Record<CheckKind, string>>): CheckRule[] =>
  Object.entries(kinds).map(([kind, choices]) => ({ kind: kind as CheckKind, command: verb(choices) }));

/** Tools of which every call is a check of one kind, and of which little else is known. */
export const tools = (kind: CheckKind, names: string, shared: Partial<Runner> = {}): Runner[] =>
  names.split(/\s+/).map((name) => ({ name, programs: [name], checks: [{ kind }], ...shared }));

export const CHECK_FLAG: string = " --?(?:check|verify-no-changes)";

/** A formatter only checks when it is told to. `command` matches the calls that format. */
export const formatting = (command = ""): CheckRule[] => [
  { kind: "lint", name: "format", command: `(?=.*${CHECK_FLAG})${command || "^"}` },
  { kind: "lint", name: "format", command: command || undefined, mayFail: true },
];

/** Matches those of the calls that format which also rewrite the files. */
export const rewriting = (command = "^"): string =>
  `(?!.*(?:-check|-diff|--dry-run|--test|--verify-no|--set-exit))${command}`;

/** A call that names a task which surely checks something. */
export const CHECK_TASK: string = String.raw`^\S+ (?:-\S+ )*(?:[^-\s]\S* (?:-\S+ )*){0,2}(?:test|t|spec|check|lint|vet|build|verify|validate|analyze|typecheck|unittest|ci)(?:[: ]|$)`;

/** The checks of a program that runs tasks which are defined out of sight. */
export const TASKS: CheckRule[] = [
  { kind: "named", command: CHECK_TASK },
  { kind: "named", mayFail: true },
];

/** Matches a call of a task that publishes or does not end. */
export const PUBLISHES: string = String.raw` \S*(?:publish|deploy|upload|release:|ci-release|:watch|bootRun)`;
