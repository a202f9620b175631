import { dirname, resolve } from "node:path";
import { hasOption, optionOf, readArguments, settingOf } from "../arguments.ts";
import { untilFailure } from "../paths.ts";
import { atLine, type Launcher, type Scope, sight, skipped } from "../scope.ts";
import { doubted, inProcess, tooDeep } from "../shell/process.ts";
import { type State, UNKNOWN, withExport, withStatus } from "../state.ts";
import { namedTask, unseenTask } from "../unit.ts";
import { runBody } from "./just-body.ts";
import { evaluate, type Justfile, type LookUp, type Recipe, readJustfile, stringsIn } from "./justfile.ts";
import { nearest } from "./manifests.ts";
import { onlyOnce } from "./steps.ts";

function globals({ values }: Justfile, overrides: Map<string, string>, scope: Scope): LookUp {
  const known = new Map(overrides);
  const lookUp: LookUp = (name) => {
    const written = values.get(name);
    if (known.has(name) || written === undefined) return known.get(name);
    known.set(name, UNKNOWN);
    sight(scope, "commands", `${name} := ${written}`);
    return known.set(name, evaluate(written, lookUp).slice(0, 10_000)).get(name);
  };
  return lookUp;
}

function bound({ parameters }: Recipe, args: string[], outer: LookUp): Map<string, string> {
  return new Map(
    parameters.map((parameter, index) => {
      const [name = "", ...fallback] = parameter.replace(/^[+*$]+/, "").split("=");
      const given = /^[+*]/.test(parameter) && args.length > index ? args.slice(index).join(" ") : args[index];
      return [name, given ?? evaluate(fallback.join("="), outer)];
    }),
  );
}

function runRecipe(
  justfile: Justfile,
  [name = "", ...args]: string[],
  outerLookUp: LookUp,
  start: State,
  outer: Scope,
): State[] {
  const scope = { ...outer, depth: outer.depth + 1 };
  const recipe = justfile.recipes.get(justfile.values.get(`alias ${name}`) ?? name);
  if (!recipe) return unseenTask(["just", name], `the recipe \`${name}\``, start, scope);
  if (tooDeep(scope)) return doubted(start);
  const parameters = bound(recipe, args, outerLookUp);
  const lookUp: LookUp = (key) => parameters.get(key) ?? outerLookUp(key);
  const exports = [...parameters.keys(), ...justfile.values.keys()].filter((key) => /^[A-Z_]+$/.test(key));
  const step = (needed: string[] | undefined, from: State): State[] => {
    if (!needed)
      return runBody(
        justfile,
        recipe,
        lookUp,
        exports.reduce((set, key) => withExport(set, key, lookUp(key) ?? ""), from),
        scope,
      );
    return runRecipe(
      justfile,
      needed.map((word, index) => (index > 0 ? evaluate(word, lookUp) : word)),
      outerLookUp,
      from,
      scope,
    );
  };
  return onlyOnce([recipe.name, ...args].join(" "), start, (state) =>
    namedTask(recipe.name, state, scope, atLine(scope, recipe.file, recipe.line), () =>
      untilFailure([...recipe.before, undefined, ...recipe.after], state, scope.walk, step),
    ),
  );
}

/** Splits `a x b` into recipes, each with as many arguments as it takes. */
function callsOf({ recipes }: Justfile, words: string[]): string[][] {
  const calls: string[][] = [];
  for (const word of words) {
    const last = calls.at(-1);
    const parameters = recipes.get(last?.[0] ?? "")?.parameters ?? [];
    if (last && (last.length <= parameters.length || /^[+*]/.test(parameters.at(-1) ?? ""))) last.push(word);
    else calls.push([word]);
  }
  return calls.length > 0
    ? calls
    : [
        [
          ([...recipes.values()].find(({ attributes }) => /\bdefault\b/.test(attributes)) ?? [...recipes.values()][0])
            ?.name ?? "",
        ],
      ];
}

export const just: Launcher = (argv, start, outer) => {
  const given = readArguments(argv.slice(1), "-f --justfile -d --working-directory --color");
  if (hasOption(given, "-l --list --fmt --summary --version --evaluate --show -s --dump")) return undefined;
  const named = optionOf(given, "-f --justfile");
  const file = named
    ? resolve(start.cwd, named)
    : nearest(["justfile", "Justfile", ".justfile", "JUSTFILE"], start.cwd, outer);
  if (!file || hasOption(given, "--shell --set"))
    return unseenTask(argv, "the justfile, as this command uses it", start, outer);
  if (hasOption(given, "-n --dry-run")) {
    skipped(outer, "With `--dry-run`, just runs no recipe.", "Remove the option.");
    return [withStatus(start, 0)];
  }
  const { shared } = outer.walk;
  const justfile = shared.once(`just ${file}`, () => readJustfile(file, shared));
  for (const each of justfile.files) sight(outer, "files", each);
  for (const [key, value] of justfile.values)
    if (key.startsWith("set ")) sight(outer, "commands", `${key} := ${value}`);
  const overrides = new Map(given.operands.map(settingOf).filter((setting) => setting !== undefined));
  const calls = callsOf(
    justfile,
    given.operands.filter((word) => !settingOf(word)),
  );
  const folder = optionOf(given, "-d --working-directory");
  const cwd = folder
    ? resolve(start.cwd, folder)
    : resolve(dirname(file), stringsIn(justfile.values.get("set working-directory") ?? "")[0] ?? "");
  return inProcess(start, outer, (child, scope) =>
    untilFailure(calls, { ...child, cwd }, scope.walk, (call, from) =>
      runRecipe(justfile, call, globals(justfile, overrides, scope), from, scope),
    ),
  );
};
