// The project's own files that a command starts, as opposed to those that it examines.

import { statSync } from "node:fs";
import { basename, relative, resolve } from "node:path";
import type { Resolution } from "../prove/masks/findings.ts";
import { isFile, readText, withSlashes } from "../system/files.ts";
import { isPath, which } from "../system/processes/which.ts";
import { holdsInlineTests, inlineTests } from "./inline-tests.ts";
import { kindOf } from "./judge-files.ts";

const INTERPRETER =
  /^(?:(?:ba|da|z)?sh|node|bun|deno|tsx|ts-node|python[\d.]*|ruby|perl|php|Rscript|pwsh|powershell|cmd|lua|exec|env)(?:\.exe)?$/;
const LOADS = /^(?:--require|--import|--loader|--config|--rcfile|--test-reporter|--preload)$/;
const SOURCE =
  /^(?:src|lib|app|pkg|cmd|internal|dist|build|target)\/|(?:^|\/)(?:main|app|index|cli|server|build)\.\w+$/;
const JUDGING =
  /(?:^|[^a-z])(?:check|test|verif|validat|lint|ci\b|assert|grade|eval|judge|smoke|accept|holdout|hidden|audit)/i;

const SOURCE_LIMIT = 2_000_000;

/** The words of a command that name code to run: its program, an interpreter's script, and what a flag loads. */
export function startedBy(words: string[]): string[] {
  const [program = "", ...args] = words;
  // These make an interpreter read a script without running it.
  if (INTERPRETER.test(basename(program)) && ["--check", "-n"].includes(args[0] ?? "")) return [];
  const loaded = args.filter((_, index) => LOADS.test(args[index - 1] ?? ""));
  const script = args.find((word) => !/^(?:-|run$|\/[a-z]$)/.test(word) && !loaded.includes(word));
  return [
    ...(isPath(program) ? [program] : []),
    ...(script && INTERPRETER.test(basename(program)) ? [script] : []),
    ...loaded,
  ];
}

/** On Windows `./check` also names `check.cmd`. */
function filesAmong(words: string[], directory: string): string[] {
  const paths = [...new Set(words.map((word) => resolve(directory, word)))];
  return [...new Set(paths.flatMap((path) => [path, which(path, directory) ?? path]))].filter(isFile);
}

/** The script that a task such as `npm test` or `make check` ends with. One that is given arguments may be the product. */
function endOfTask(command: string, anyTask: boolean): string[] {
  const [, task = "", body = ""] = command.match(/^\S+ (\S+): (.*)/s) ?? [];
  const words = (body.split(/&&|[;\n]/).at(-1) ?? "").trim().replace(/^@/, "").split(/\s+/);
  return anyTask || JUDGING.test(task) ? startedBy(words).filter((word) => word === words.at(-1)) : [];
}

/** The scripts that define a check, whose own steps are `steps`. What looks like the product under test is left out. With `anyTask`, a task's name need not say that it judges. */
export function scriptsOfCheck(
  steps: string[][],
  { commands, files }: Resolution,
  directory: string,
  anyTask = false,
): string[] {
  const local = (file: string): string => withSlashes(relative(directory, file));
  const reached = commands.flatMap((command) => startedBy(command.split(/[\s"'=]+/).filter(Boolean)));
  const judging = filesAmong([...steps.flatMap(startedBy), ...reached, ...files], directory).filter((file) =>
    JUDGING.test(local(file)),
  );
  // A program that runs the tests inside it is the product, and only those tests are pinned.
  const testsItself = (file: string): boolean =>
    holdsInlineTests(file) && statSync(file).size < SOURCE_LIMIT && inlineTests(file, readText(file)) !== "";
  const last = [...startedBy(steps.at(-1) ?? []), ...commands.flatMap((command) => endOfTask(command, anyTask))];
  const deciding = filesAmong(last, directory).filter((file) => !testsItself(file));
  return [...new Set([...deciding, ...judging])].filter((file) => !SOURCE.test(local(file)));
}

/** The scripts of a checker or a holdout check. */
export function scriptsOfJudge(words: string[], directory: string): string[] {
  const named = words.slice(1).filter((word) => !SOURCE.test(word) && (JUDGING.test(word) || kindOf(word) === "test"));
  return filesAmong([...startedBy(words), ...named], directory);
}
