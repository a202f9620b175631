import { basename, resolve } from "node:path";
import { shellWord } from "../../../system/text.ts";
import { hasOption, optionOf, readArguments } from "../arguments.ts";
import { untilFailure } from "../paths.ts";
import { atLine, type Launcher, type Scope, sight } from "../scope.ts";
import { runWith } from "../scripts.ts";
import { matches } from "../shell/patterns.ts";
import { inProcess, sightText } from "../shell/process.ts";
import type { State } from "../state.ts";
import { namedTask, unseenTask } from "../unit.ts";
import { type Manifest, members, nearest, packageAt, readManifest } from "./manifests.ts";
import { runScript, withPackageBins } from "./package-scripts.ts";

function runTask(manifest: Manifest, name: string, args: string[], start: State, outer: Scope): State[] {
  const task = manifest.tasks?.[name] ?? {};
  const { command = "", dependencies = [] } = typeof task === "string" ? { command: task } : task;
  const defined = atLine(outer, manifest.file, manifest.lineOf("tasks", name));
  sight(outer, "files", manifest.file);
  sightText(outer, `deno task ${name}`, command);
  const source = { ...defined.at.source, text: [command, ...args.map(shellWord)].join(" ") };
  return inProcess(start, outer, (child, scope) => {
    const state = withPackageBins({ ...child, cwd: manifest.folder }, manifest.folder, scope);
    return namedTask(name, state, scope, defined, () =>
      untilFailure([...dependencies, undefined], state, scope.walk, (needed, from) =>
        needed === undefined
          ? runWith(["bash", "-c"], source, from, scope)
          : runTask(manifest, needed, [], from, scope),
      ),
    );
  });
}

export const deno: Launcher = (argv, state, scope) => {
  const given = readArguments(argv.slice(1), "-c --config --cwd -f --filter", 2);
  const [verb, name, ...args] = given.operands;
  if (verb !== "task" || !name) return undefined;
  if (hasOption(given, "--eval")) return scope.program(["bash", "-c", name], state, scope);
  const config = optionOf(given, "-c --config");
  const file = config ? resolve(state.cwd, config) : nearest(["deno.json", "deno.jsonc"], state.cwd, scope);
  const root = file ? readManifest(file, scope) : undefined;
  const filter = optionOf(given, "-f --filter") ?? (hasOption(given, "-r --recursive") ? "*" : undefined);
  const all = root && filter ? members(root.folder, root.workspace ?? [], "deno.json{,c}", scope) : [root ?? []].flat();
  const tasks = all
    .filter((each) => !filter || matches(filter, each.name ?? "") || filter === basename(each.folder))
    .flatMap((manifest) =>
      Object.keys(manifest.tasks ?? {}).flatMap((each) => (matches(name, each) ? { manifest, each } : [])),
    );
  if (tasks.length > 0)
    return untilFailure(tasks, state, scope.walk, ({ manifest, each }, from) =>
      runTask(manifest, each, args, from, scope),
    );
  const manifest = packageAt(state.cwd, scope);
  return manifest?.scripts?.[name] === undefined
    ? unseenTask(argv, `the task \`${name}\``, state, scope)
    : runScript({ manager: "deno", name, args }, manifest, state, scope);
};
