// Finds a forbidden command in a line of shell. It guards against a slip, and cannot see into a script. Pure.

import { basename } from "node:path";
import { forEachChild, parse, type SyntaxNode } from "unbash";

/** Programs that run the rest of their arguments. */
const WRAPPER = /^(?:env|sudo|doas|nohup|nice|time|timeout|xargs|find|command|exec|setsid|stdbuf|flock|npx|bunx|uvx)$/;
const SHELL = /^(?:ba|da|z|k|a)?sh$/;

/** The words of each command in `script`, from every place at which a program's name may stand. */
function commandsIn(script: string): string[][] {
  const commands: string[][] = [];
  function visit(node: SyntaxNode): void {
    forEachChild(node, (child) => void visit(child));
    if (node.type !== "Command" || !node.name) return;
    const words = [node.name, ...node.args].map((word) => (word.type === "Word" ? word.value : word.text));
    const starts = WRAPPER.test(basename(node.name.value)) ? words.keys() : [0];
    for (const start of starts) {
      const [program = "", ...args] = words.slice(start);
      commands.push([basename(program), ...args]);
      if (program === "eval") commands.push(...commandsIn(args.join(" ")));
      const flag = SHELL.test(basename(program)) ? args.findIndex((arg) => /^-\w*c$/.test(arg)) : -1;
      if (flag >= 0) commands.push(...commandsIn(args[flag + 1] ?? ""));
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
