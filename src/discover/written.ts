// Whether a command from CI or a guide can be proposed in the words that it was written in.
import { posix } from "node:path";
import { callMatches } from "../prove/runner-calls.ts";
import { which } from "../system/processes/which.ts";
import type { Folder } from "./folder.ts";
import { firstMatching } from "./glob.ts";
import type { CallMeaning } from "./meaning.ts";
import type { Call } from "./shell.ts";
import { programName } from "./wrappers.ts";

export const SECRET = /(token|secret|passw\w*|key|auth|credentials?)[= ]|:\/\/[^/\s]*@/i;
/** Root's, Windows' own, one that is meant to fail, or an example with a gap. */
const NOT_AS_WRITTEN = /\n| -c ["']! |^(sudo|py) |\.(ps1|bat|cmd|exe)\b|\[\w| \.\.\.$/;
const NOT_THE_PROJECT = /(^|\/)(examples?|samples?|demos?|bench\w*|fuzz|fixtures?|templates?)(\/|$)/;

/** The runner may stand behind any wrapper. */
const watchesInTerminal = (words: string[]): boolean =>
  words.some((word, at) => callMatches([programName(word), ...words.slice(at + 1)], "watchesInTerminal"));

export const isCopyable = ({ literal, text, words }: Call): boolean =>
  literal && text.length <= 300 && !NOT_AS_WRITTEN.test(text) && !SECRET.test(text) && !watchesInTerminal(words);

/** Whether the files that a command is given are there. An example's are not. */
export function pathsExist(args: string[], within: string, folder: Folder): boolean {
  return args
    .filter((word) => /^[\w.][\w./*-]*$/.test(word) && !word.endsWith("..."))
    .filter((word) => /\/|\.(py|sh|[jt]s|rb|md|ya?ml)$/.test(word))
    .map((word) => posix.join(within, word))
    .every((path) => folder.exists(path) || firstMatching(folder, [path]));
}

/** A path in a guide is mostly just a path. It is a command if it can be started, or is handed to an interpreter. */
function isRunnable(call: Call, program: string, folder: Folder): boolean {
  const file = posix.join(call.folder, program);
  // Whether an absent program can be set up is another question.
  if (!folder.exists(file)) return program.includes("/") || !/\.(ba)?sh$/.test(program);
  return !program.includes("/") || call.words[0] !== program || which(`./${file}`, folder.root) !== undefined;
}

export function standsAlone(call: Call, { tool, narrow, words }: CallMeaning, folder: Folder): boolean {
  const [program = "", ...args] = words;
  const needs = tool?.needs?.map((glob) => posix.join(call.folder, glob));
  return (
    isCopyable(call) &&
    !narrow &&
    isRunnable(call, program, folder) &&
    (args.length > 0 || !tool || needs !== undefined) &&
    folder.exists(call.folder) &&
    !NOT_THE_PROJECT.test(call.folder) &&
    (!needs || firstMatching(folder, needs) !== undefined) &&
    pathsExist(args, call.folder, folder)
  );
}
