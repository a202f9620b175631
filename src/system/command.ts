import type { Command, Word, WordPart } from "unbash";
import { which } from "./processes/which.ts";
import { WINDOWS } from "./runtime.ts";
import { shellWord } from "./text.ts";

/** A command as users give it: one string of shell, or a list of arguments. */
export type CommandSpec = string | string[];

const BUILTINS = new Set(
  ". : alias cd command eval exec exit export read set shift source trap type ulimit umask unset wait".split(" "),
);

export const formatCommand = (command: CommandSpec): string =>
  typeof command === "string" ? command : command.map(shellWord).join(" ");

const isLiteral = (part: WordPart): boolean =>
  part.type === "Literal" ||
  part.type === "SingleQuoted" ||
  (part.type === "DoubleQuoted" && part.parts.every(isLiteral));

const isPlain = (word: Word): boolean => !word.text.startsWith("~") && (word.parts ?? []).every(isLiteral);

function argumentsOf({ name, prefix, suffix }: Command): string[] | undefined {
  if (!name || prefix.length > 0 || BUILTINS.has(name.value)) return undefined;
  const words = [name, ...suffix];
  return words.every((word): word is Word => word.type === "Word" && isPlain(word))
    ? words.map((word) => word.value)
    : undefined;
}

/** The programs to start, in order, each only if the last succeeded. Plain commands joined by `&&` need no shell. */
export async function stepsOf(command: CommandSpec): Promise<string[][]> {
  if (typeof command !== "string") return [command];
  const script = (await import("unbash")).parse(command);
  const [statement, ...more] = script.commands;
  const viaShell = [["sh", "-c", command]];
  if (!statement || statement.background || more.length > 0 || script.errors?.length) return viaShell;
  const node = statement.command;
  if (node.type === "AndOr" && node.operators.includes("||")) return viaShell;
  const steps = (node.type === "AndOr" ? node.commands : [node]).map((step) =>
    step.type === "Command" ? argumentsOf(step) : undefined,
  );
  return steps.every((step) => step !== undefined) ? steps : viaShell;
}

/** A command as the arguments of one process. */
export async function argvOf(command: CommandSpec): Promise<string[]> {
  const [first, ...more] = await stepsOf(command);
  return first && more.length === 0 ? first : ["sh", "-c", formatCommand(command)];
}

/** The jobs that run a command. Steps share a shell where the system has one, since a server is ended with the job that started it. */
export const jobsOf = async (command: CommandSpec): Promise<string[][]> =>
  !WINDOWS && which("sh", "/") ? [await argvOf(command)] : stepsOf(command);
