// The files that a contract's holdouts consist of, as far as their commands show it.

import { existsSync, statSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, delimiter, dirname, join, relative, resolve } from "node:path";
import { statedChecks } from "../../contract/checks.ts";
import type { Contract } from "../../contract/schema.ts";
import type { CommandSpec } from "../../system/command.ts";
import { argvOf } from "../../system/command.ts";
import { isFile, readText } from "../../system/files.ts";
import { Git } from "../../system/git.ts";
import type { Paths } from "../../system/loop-paths.ts";
import { truePath } from "../../system/paths.ts";
import { isPath } from "../../system/processes/which.ts";
import { isWithin } from "../../system/sandbox/rules.ts";
import { entriesOf } from "../copies/neighbours.ts";

const SCRIPT_LIMIT = 200_000;

const expanded = (word: string): string =>
  word.replace(/^~(?=\/)/, homedir()).replace(/\$\{?(\w+)\}?/g, (whole, name) => process.env[name] ?? whole);

/** Each argument, and the words in it, as of `sh -c SCRIPT`, `--config=FILE` or `FILE::test`. A pattern stands for its folder. */
async function wordsOf(command: CommandSpec): Promise<string[]> {
  const argv = await argvOf(command);
  const inner = argv.flatMap((word) => [...word.matchAll(/"([^"]*)"|'([^']*)'|[^\s"';&|<>()=:]+/g)]);
  const words = [...argv, ...inner.map(([whole, double, single]) => double ?? single ?? whole)];
  return words.map((word) => expanded(word).replace(/\/(?:[^/]*\*.*|\.\.\.)$/, "/"));
}

const isData = (path: string): boolean => existsSync(path) && (isFile(path) || statSync(path).isDirectory());

const textOf = (file: string): string => (isFile(file) && statSync(file).size < SCRIPT_LIMIT ? readText(file) : "");

/** What a script names in its own folder, such as its tests or their data. */
function namedBeside(script: string): string[] {
  const [folder, text] = [dirname(script), textOf(script)];
  const isNamed = (name: string): boolean =>
    /^[^.].*\./.test(name)
      ? text.includes(name)
      : [".", ")", ')"', "}", folder].some((before) =>
          new RegExp(`${RegExp.escape(`${before}/${name}`)}\\b`).test(text),
        );
  return text ? entriesOf(folder).flatMap(({ name }) => (isNamed(name) ? join(folder, name) : [])) : [];
}

/** The paths to hide from a maker that works in `directory`. Nothing that its own work needs is among them. */
export async function holdoutFiles(contract: Contract, paths: Paths, directory: string): Promise<string[]> {
  const holdouts = contract.criteria.flatMap(({ holdout }) => (holdout ? [holdout] : []));
  if (holdouts.length === 0) return [];
  const { project, repository } = paths;
  const { maker, workspace, context } = contract;
  const located = (words: string[]): string[] =>
    words.map((word) => resolve(project, word)).flatMap((path) => (isData(path) ? truePath(path) : []));
  const open = [
    ...statedChecks(contract).map(({ check }) => check),
    ...[maker, maker.fallback, maker.escalate].flatMap((agent) => [agent?.command, agent?.args]),
    workspace.setup,
    context,
  ];
  const programFolders = located((process.env.PATH ?? "").split(delimiter));
  const needed = [
    ...located([project, directory, homedir(), tmpdir(), ...programFolders]),
    ...located((await Promise.all(open.flatMap((command) => (command?.length ? wordsOf(command) : [])))).flat()),
  ];
  const isNeeded = (path: string): boolean => needed.some((other) => isWithin(path, other));

  const found = new Set<string>();
  for (const holdout of holdouts) {
    const [words, isAlone] = [await wordsOf(holdout), (await argvOf(holdout)).length === 1];
    const isTool = (word: string): boolean =>
      /^(?:\.|s)?bin$/.test(basename(dirname(word))) || programFolders.includes(dirname(word));
    const named = words.filter((word) => isAlone || !isPath(word) || !isTool(word));
    for (const path of located(named)) if (!isNeeded(path)) found.add(path);
  }
  const isOutside = (path: string): boolean => !isWithin(repository?.root ?? project, path);
  for (const path of found)
    for (const next of isOutside(path) ? located(namedBeside(path)) : []) if (!isNeeded(next)) found.add(next);

  // In the project, git would show a tracked one anyway, and an ignored one may be a build that the holdout only tries.
  const isOwn = (path: string): boolean =>
    (/hold-?out|hidden|private/i.test(relative(project, path)) || holdouts.some((holdout) => isAll(holdout, path))) &&
    (!repository || new Git(project).ask(["check-ignore", "--quiet", "--", path]) !== undefined);
  const isAll = (holdout: CommandSpec, path: string): boolean => located([[holdout].flat().join(" ")])[0] === path;
  return [...found].flatMap((path) =>
    isOutside(path) ? path : isOwn(path) ? [path, join(directory, relative(project, path))] : [],
  );
}
