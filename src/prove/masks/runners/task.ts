import { dirname, join, resolve } from "node:path";
import { hasOption, optionOf, readArguments, settingOf } from "../arguments.ts";
import { untilFailure } from "../paths.ts";
import { atLine, type Launcher, type Scope, sight, skipped } from "../scope.ts";
import { runWith } from "../scripts.ts";
import { inProcess } from "../shell/process.ts";
import { isKnown, type State, UNKNOWN, withExport, withStatus } from "../state.ts";
import { namedTask, unseenTask } from "../unit.ts";
import { nearest } from "./manifests.ts";
import { ignoring } from "./steps.ts";
import { readTaskfile, type Step, TASKFILES, type Taskfile } from "./taskfile.ts";

type Variables = Record<string, unknown>;

/** Fills in `{{.NAME}}`. Any other template is not known. */
function filled(text: string, variables: Variables, scope: Scope, depth = 0): string {
  return text.replace(/\{\{([^{}]*)\}\}/g, (_, expression: string) => {
    scope.walk.spend();
    const name = /^\.(\w+)$/.exec(expression.trim())?.[1] ?? "";
    const value = Object.hasOwn(variables, name) ? variables[name] : undefined;
    if (value === undefined || typeof value === "object" || depth > 5) return UNKNOWN;
    if (!name.endsWith("_DIR")) sight(scope, "commands", `${name}: ${value}`);
    return filled(String(value), variables, scope, depth + 1);
  });
}

function included(root: Taskfile, name: string, state: State, scope: Scope): [Taskfile, string, State] | undefined {
  const { shared } = scope.walk;
  for (const [prefix, { taskfile, dir, flatten }] of Object.entries(root.includes)) {
    if (!flatten && name !== prefix && !name.startsWith(`${prefix}:`)) continue;
    const path = resolve(dirname(root.file), taskfile);
    const file = [path, ...TASKFILES.map((each) => join(path, each))].find((each) => shared.kindAt(each) === "file");
    const found = file ? readTaskfile(file, shared) : undefined;
    if (found && (!flatten || Object.hasOwn(found.tasks, name)))
      return [
        found,
        flatten ? name : name.slice(prefix.length + 1) || "default",
        { ...state, cwd: dir ? resolve(dirname(root.file), dir) : state.cwd },
      ];
  }
  return undefined;
}

function runTask(taskfile: Taskfile, wanted: string, given: Variables, start: State, outer: Scope): State[] {
  sight(outer, "files", taskfile.file);
  const [name, task] =
    Object.entries(taskfile.tasks).find(([key, { aliases }]) => key === wanted || aliases.includes(wanted)) ?? [];
  return inProcess(start, outer, (child, scope) => {
    if (!name || !task) {
      const inner = included(taskfile, wanted, child, scope);
      if (!inner) return unseenTask(["task", wanted], `the task \`${wanted}\``, child, scope);
      return runTask(
        { ...inner[0], set: [...taskfile.set, ...inner[0].set] },
        inner[1],
        { ...taskfile.vars, ...given },
        inner[2],
        scope,
      );
    }
    const variables = { TASK: name, TASKFILE_DIR: dirname(taskfile.file), ...taskfile.vars, ...given, ...task.vars };
    const fill = (text: string): string => filled(text, variables, scope);
    const defined = atLine(scope, taskfile.file, taskfile.lineOf(name));
    sight(scope, "commands", `task ${name}: ${JSON.stringify([taskfile.set, task])}`);
    if (task.status.length > 0 && task.status.every((text) => /^(?:true|exit 0)$/.test(text))) {
      skipped(defined, `The \`status\` of \`${name}\` always holds, so it runs nothing.`, "Remove `status`.");
      return [child];
    }
    const run = (step: Step, from: State): State[] => {
      const index = task.cmds.indexOf(step);
      const here = atLine(scope, taskfile.file, taskfile.lineOf(name, index));
      const options = ["errexit", ...taskfile.set, ...task.set, ...step.set].flatMap((each) =>
        each.length > 1 ? ["-o", each] : `-${each}`,
      );
      const passed = Object.entries(step.vars).map(([key, value]) => [
        key,
        typeof value === "string" ? fill(value) : value,
      ]);
      const text = fill(step.cmd ?? (typeof step.defer === "string" ? step.defer : ""));
      if (step.platforms.length > 0 && step.platforms.every((platform) => platform.startsWith("windows")))
        return [from];
      const ends = step.task
        ? runTask(
            taskfile,
            fill(step.task),
            { ...given, ...Object.fromEntries(passed) },
            { ...from, cwd: child.cwd },
            here,
          ).map((end) => ({ ...end, cwd: from.cwd }))
        : runWith(["bash", ...options, "-c"], { ...here.at.source, text }, from, scope);
      const ignored = step.ignore_error || (task.ignore_error && index >= 0) ? "`ignore_error`" : undefined;
      return ignoring(ends, from, step.defer ? "`defer`" : ignored, here);
    };
    const folder = fill(task.dir ?? "");
    const state = Object.entries({ ...taskfile.env, ...task.env }).reduce(
      (set, [key, value]) => withExport(set, key, typeof value === "object" ? UNKNOWN : fill(String(value))),
      { ...child, cwd: isKnown(folder) ? resolve(child.cwd, folder) : UNKNOWN },
    );
    return namedTask(name, state, scope, defined, () =>
      untilFailure([...task.deps, ...task.cmds], state, scope.walk, run),
    );
  });
}

export const task: Launcher = (argv, start, scope) => {
  const split = argv.includes("--") ? argv.indexOf("--") : argv.length;
  const given = readArguments(argv.slice(1, split), "-t --taskfile -d --dir -o --output -C --concurrency", Infinity);
  if (hasOption(given, "-l --list -a --list-all --version --summary --status")) return undefined;
  const [named, folder] = [optionOf(given, "-t --taskfile"), resolve(start.cwd, optionOf(given, "-d --dir") ?? "")];
  const file = named ? resolve(start.cwd, named) : nearest(TASKFILES, folder, scope);
  const taskfile = file ? readTaskfile(file, scope.walk.shared) : undefined;
  if (!taskfile) return unseenTask(argv, "a Taskfile that is missing or cannot be read", start, scope);
  if (hasOption(given, "-n --dry")) {
    skipped(scope, "With `--dry`, Task runs no command.", "Remove the option.");
    return [withStatus(start, 0)];
  }
  const settings = Object.fromEntries(given.operands.map(settingOf).filter((setting) => setting !== undefined));
  const cwd = dirname(taskfile.file);
  const variables = { CLI_ARGS: argv.slice(split + 1).join(" "), ROOT_DIR: cwd, ...settings };
  const names = given.operands.filter((operand) => !settingOf(operand));
  return untilFailure(names.length > 0 ? names : ["default"], { ...start, cwd }, scope.walk, (name, from) =>
    runTask(taskfile, name, variables, from, scope),
  ).map((end) => ({ ...end, cwd: start.cwd }));
};
