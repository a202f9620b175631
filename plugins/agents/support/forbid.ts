// Finds a forbidden command in a line of shell. It guards against a slip, and cannot see into a script. Pure.

import { basename } from "node:path";
import { forEachChild, parse, type Redirection, type SyntaxNode } from "unbash";

/** Programs that run the rest of their arguments, and the forms `uv run`, `bundle exec` and `python -m`. */
const WRAPPER =
  /^(?:env|sudo|doas|nohup|nice|ionice|time|timeout|watch|xargs|find|command|exec|setsid|stdbuf|flock|ssh|npx|bunx|uvx|\S+ (?:run|exec|dlx)|python[\d.]* -m) /;
const SHELL = /^(?:ba|da|z|k|a)?sh$/;
const SOURCE = /^(?:source|\.)$/;

/** The commands that this one hands to a shell: as an argument, as a file, or as `input`. */
function handedOn([program = "", ...args]: string[], input: string): string[][] {
  if (program === "eval") return commandsIn(args.join(" "));
  if (program === "trap") return commandsIn(args[0] ?? "");
  if (!SHELL.test(program)) return [];
  const first = args.findIndex((arg, at) => !arg.startsWith("-") && !/^-\w*o$/.test(args[at - 1] ?? ""));
  if (first < 0) return commandsIn(input);
  const [flags, [operand = "", ...rest]] = [args.slice(0, first), args.slice(first)];
  if (flags.includes("-n")) return [];
  return flags.some((flag) => /^-\w*c\w*$/.test(flag)) ? commandsIn(operand) : [[basename(operand), ...rest]];
}

const textOf = (redirect: Redirection): string =>
  redirect.type === "HereDoc"
    ? redirect.body.text
    : redirect.type === "HereString"
      ? (redirect.target?.value ?? "")
      : "";

/** The words of each command in `script`, from every place at which a program's name may stand. */
function commandsIn(script: string): string[][] {
  const commands: string[][] = [];
  function visit(node: SyntaxNode): void {
    forEachChild(node, (child) => void visit(child));
    if (node.type !== "Command" || !node.name) return;
    const words = [node.name, ...node.args].map((word) => (word.type === "Word" ? word.value : word.text));
    const starts = WRAPPER.test(`${basename(node.name.value)} ${words[1]} `) ? words.keys() : [0];
    if (SOURCE.test(node.name.value)) words[0] = "sh";
    for (const start of starts) {
      const [program = "", ...args] = words.slice(start);
      const command = [basename(program), ...args];
      commands.push(command, ...handedOn(command, node.redirects.map(textOf).join("\n")));
    }
  }
  visit(parse(script));
  return commands;
}

/** Options and their values may come between the words, as in `git -C lib push`. */
function startsWith([program, ...args]: string[], [wanted = "", ...rest]: string[]): boolean {
  if (program !== basename(wanted)) return false;
  let found = 0;
  for (const [index, arg] of args.entries()) {
    if (found === rest.length) break;
    if (arg === rest[found]) found++;
    else if (![arg, args[index - 1], rest[found]].some((word) => word?.startsWith("-"))) return false;
  }
  return found === rest.length;
}

/** The first entry of `forbid` that `script` would run. */
export function forbiddenIn(script: string, forbid: string[]): string | undefined {
  const commands = commandsIn(script);
  return forbid.find((entry) => commands.some((words) => startsWith(words, entry.trim().split(/\s+/))));
}
