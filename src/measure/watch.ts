// A measure such as `node bench.js | tail -1` exits 0 when its program crashes. One more run, in which the shell notes each
// program that fails, shows whether a figure came from a crash. Pure.

import type { Command, ParsedScript } from "unbash";
import type { Measure } from "../contract/measure.ts";
import { shebangOf } from "../prove/masks/scripts.ts";
import { purposeOf } from "../prove/masks/tools.ts";
import { oneLine } from "../system/text.ts";

/** Names the file that gets a line for each failure: the exit code, and the command. */
export const FAILURES_FILE = "PROOFLOOP_FAILURES_FILE";

const WATCH = "proofloop_watch";
const DEFINITION = `${WATCH}() { "$@" || { set -- $? "$1" "\${2-}"; echo "$@" >> "\${${FAILURES_FILE}:-/dev/null}"; return "$1"; }; }; `;
const BUILT_IN =
  /^(?:[.:[]|break|builtin|cd|command|continue|declare|eval|exec|exit|export|false|getopts|hash|let|local|mapfile|popd|pushd|read|readarray|readonly|return|set|shift|shopt|source|test|time|trap|type|typeset|unset|wait|which)$/;
/** Chores that read what is measured, and package managers, which hand on the status of a script. */
const ALSO_WATCHED = /^(?:cat|du|gzip|tar|zip|npm|pnpm|yarn|env)$/;
const BROKEN_PIPE = 141;

/** A shell's codes for a program that could not start or that a signal ended. */
export const hasCrashed = (code: number): boolean => code >= 126 && code < 160;

function isWatched({ name, args }: Command): boolean {
  if (!name || BUILT_IN.test(name.value)) return false;
  const words = [name, ...args].map((word) => (word.type === "Word" ? word.value : word.text));
  // A search fails when it finds nothing, also under xargs.
  if (words.some((word) => purposeOf([word]).kind === "assertion")) return false;
  const { kind, tool } = purposeOf(words);
  return (kind !== "chore" && kind !== "query") || ALSO_WATCHED.test(tool);
}

/** Where each watched program's name starts, anywhere under `node`. */
function startsIn(node: unknown): number[] {
  if (typeof node !== "object" || node === null) return [];
  if (("background" in node && node.background) || ("source" in node && node.source)) return [];
  const command = "type" in node && node.type === "Command" ? (node as Command) : undefined;
  // The parts of a word are parsed when they are asked for.
  const lazy = ["parts", "value", "script", "expression"].map((key) => Reflect.get(node, key));
  const inner = [...new Set([...Object.values(node), ...lazy])].flatMap(startsIn);
  return command?.name && isWatched(command) ? [command.name.pos, ...inner] : inner;
}

export const isShellScript = (path: string, text: string): boolean =>
  text.startsWith("#!") ? !!shebangOf(text) : /\.(?:ba)?sh$/.test(path);

/** The shell `text`, which now notes its failures. Undefined if it starts nothing that could crash. */
export function watched(text: string, { commands, errors }: ParsedScript): string | undefined {
  const starts = errors?.length ? [] : [...new Set(startsIn(commands))].sort((a, b) => b - a);
  if (starts.length === 0) return undefined;
  const marked = starts.reduce((sum, at) => `${sum.slice(0, at)}${WATCH} ${sum.slice(at)}`, text);
  const first = commands[0]?.pos ?? 0;
  return marked.slice(0, first) + DEFINITION + marked.slice(first);
}

/** The highest exit code of each command that failed. */
export type Failures = Map<string, number>;

export function failuresIn(notes: string): Failures {
  const failures: Failures = new Map();
  for (const [, code, command = ""] of notes.matchAll(/^(\d+) (.*?) ?$/gm))
    if (Number(code) !== BROKEN_PIPE) failures.set(command, Math.max(Number(code), failures.get(command) ?? 0));
  return failures;
}

export interface Watched {
  failures: Failures;
  /** It wrote to standard error, or with `count` printed anything. */
  complained: boolean;
}

/**
 * Completes "It gave no figure, because ...". A linter fails on both sides, so only a failure that the other side lacks
 * counts. One that leaves nothing to count has either crashed or, like grep, found nothing.
 */
export function hiddenCrash(
  { figure }: Measure,
  value: number,
  { failures, complained }: Watched,
  other: Failures | undefined,
): string | undefined {
  const crash = [...failures].find(([command, code]) => {
    if (value === 0) return complained || code > Math.max(1, other?.get(command) ?? 0);
    return other ? code > (other.get(command) ?? 0) : figure === "time" || hasCrashed(code);
  });
  return (
    crash &&
    `\`${oneLine(crash[0], 80)}\` exited ${crash[1]} within it, and the measure hid that. If that is no crash, a person can give the criterion \`allowMasked: true\``
  );
}
