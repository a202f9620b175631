import { resolve } from "node:path";
import { optionOf, readArguments, settingOf, valuesOf } from "../arguments.ts";
import { untilFailure } from "../paths.ts";
import { atLine, cannotSee, type Launcher, type Scope, sight, skipped, variable } from "../scope.ts";
import { doubted, inProcess, tooDeep } from "../shell/process.ts";
import { isKnown, type State, UNKNOWN, withExport, withStatus } from "../state.ts";
import { namedTask, unseenTask } from "../unit.ts";
import { expand, stemOf, wordsOf } from "./make-expand.ts";
import { type Build, hasFlag, runRecipe } from "./make-recipe.ts";
import { builtInVariable, Makefile, type Rule } from "./makefile.ts";
import { onlyOnce } from "./steps.ts";

const VALUED = "-C --directory -f --file --makefile -I -o -W";

function ruleFor({ rules }: Makefile, target: string): (Rule & { stem: string }) | undefined {
  const own = rules.get(target);
  if (own?.recipe.length) return { ...own, stem: target.includes("-") ? UNKNOWN : "" };
  for (const [pattern, rule] of rules) {
    const stem = pattern.includes("%") && rule.recipe.length > 0 ? stemOf(pattern, target) : undefined;
    if (!stem || (own && rules.get(".PHONY")?.needs.includes(target))) continue;
    return { ...rule, stem, needs: [...rule.needs.map((need) => need.replace("%", stem)), ...(own?.needs ?? [])] };
  }
  return own && { ...own, stem: "" };
}

function update(outerBuild: Build, target: string, start: State, outer: Scope): State[] {
  const [{ makefile }, scope] = [outerBuild, { ...outer, depth: outer.depth + 1 }];
  scope.walk.spend(1 + (makefile.rules.size + start.options.size) / 100);
  if (!isKnown(target)) cannotSee(scope, "a prerequisite that is computed");
  const rule = isKnown(target) ? ruleFor(makefile, target) : undefined;
  if (!rule) return [start];
  if (tooDeep(scope)) return doubted(start);
  const defined = atLine(scope, rule.at.file, rule.at.line);
  const isFile =
    !makefile.rules.get(".PHONY")?.needs.includes(target) && makefile.shared.kindAt(resolve(makefile.cwd, target));
  if (isFile && rule.needs.length === 0 && !scope.walk.survey && !hasFlag(outerBuild.flags, "B", /^--always-make$/)) {
    if (rule.recipe.length > 0)
      skipped(
        defined,
        `\`${target}\` exists, so make finds it up to date and runs nothing.`,
        `Add \`.PHONY: ${target}\`.`,
      );
    return [start];
  }
  const build = { ...outerBuild, inherited: new Map([...outerBuild.inherited, ...rule.variables]) };
  return onlyOnce(target, start, (state) =>
    namedTask(target, state, scope, defined, () =>
      untilFailure([...rule.needs, undefined], state, scope.walk, (need, from) =>
        need === undefined ? runRecipe(build, target, rule, from, scope) : update(build, need, from, scope),
      ),
    ),
  );
}

export const make: Launcher = (argv, start, outer) => {
  const given = readArguments(argv.slice(1), VALUED, Infinity);
  const { shared } = outer.walk;
  const cwd = resolve(start.cwd, ...valuesOf(given, "-C --directory"));
  const named = optionOf(given, "-f --file --makefile");
  const file = (named ? [named] : ["GNUmakefile", "makefile", "Makefile"])
    .map((name) => resolve(cwd, name))
    .find((path) => shared.kindAt(path));
  const overrides = new Map(given.operands.map(settingOf).filter((setting) => setting !== undefined));
  const goals = given.operands.filter((operand) => !settingOf(operand) && !/^\d+$/.test(operand));

  const inherited = (name: string): string | undefined =>
    (name === "SHELL" || name === "MAKE" ? undefined : variable(name, start, outer)?.[0]) ??
    builtInVariable(name, cwd, goals);
  const makefile = shared.once(`make ${cwd} ${argv.join(" ")} ${JSON.stringify([...start.vars])}`, () => {
    const fresh = new Makefile(shared, cwd, overrides, inherited);
    return file && fresh.read(file) ? fresh : undefined;
  });
  if (!makefile) return unseenTask(argv, "a Makefile that is not there yet, or is too large", start, outer);
  for (const each of makefile.files) sight(outer, "files", each);
  for (const { file, line, text } of makefile.unread) cannotSee(atLine(outer, file, line), text);
  const targets =
    goals.length > 0 ? goals : wordsOf(expand("$(.DEFAULT_GOAL)", makefile) || (makefile.firstTarget ?? ""));
  const absent = targets.find((target) => !isKnown(target) || !ruleFor(makefile, target));
  if (absent) return unseenTask(argv, `the target \`${absent}\``, start, outer);

  const flags = [...given.options.map(([name]) => name), ...wordsOf(expand("$(MAKEFLAGS)", makefile))].filter(
    (flag) => !/^-[jlO]/.test(flag),
  );
  for (const special of [".IGNORE", ".ONESHELL"]) if (makefile.rules.has(special)) sight(outer, "commands", special);
  if (hasFlag(flags, "n", /^--(?:dry-run|just-print|recon)$/) || hasFlag(flags, "t", /^--touch$/)) {
    skipped(outer, "With `-n` or `-t`, make runs no recipe.", "Remove the option.");
    return [withStatus(start, 0)];
  }
  return inProcess(start, outer, (child, scope) => {
    const passed = hasFlag(flags, "i", /^--ignore-errors$/) ? [...overrides, ["MAKEFLAGS", "i"]] : [...overrides];
    const state = passed.reduce((set, [name = "", value = ""]) => withExport(set, name, value), { ...child, cwd });
    const build = { makefile, flags, inherited: new Map() };
    return untilFailure(targets, state, scope.walk, (target, from) => update(build, target, from, scope));
  });
};
