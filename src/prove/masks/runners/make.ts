import { resolve } from "node:path";
import { optionOf, readArguments, settingOf, valuesOf } from "../arguments.ts";
import { untilFailure } from "../paths.ts";
import { atLine, cannotSee, type Launcher, type Scope, sight, skipped, variable } from "../scope.ts";
import { runWith } from "../scripts.ts";
import { doubted, inProcess, tooDeep } from "../shell/process.ts";
import { isKnown, type State, UNKNOWN, withExport, withStatus, withWorld } from "../state.ts";
import { namedTask, unseenTask } from "../unit.ts";
import { dropping } from "../wrappers.ts";
import { type Expansion, expand, stemOf, type Variable, wordsOf } from "./make-expand.ts";
import { type Line, Makefile, type Rule } from "./makefile.ts";
import { ignoring, onlyOnce } from "./steps.ts";

const VALUED = "-C --directory -f --file --makefile -I -o -W";
const DEFAULTS: Record<string, string> = { MAKE: "make", SHELL: "/bin/sh", RM: "rm -f", CC: "cc", CXX: "g++" };

interface Build {
  makefile: Makefile;
  /** The options in force, from the command line and MAKEFLAGS. */
  flags: string[];
  /** The target-specific variables of the targets that led here. */
  inherited: ReadonlyMap<string, Variable>;
}

const hasFlag = (flags: string[], letter: string, long: RegExp): boolean =>
  flags.some((flag) => long.test(flag) || (/^-?[a-zA-Z]+$/.test(flag) && flag.includes(letter)));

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

/** The variables as a recipe sees them. Those that it uses become part of the resolution. */
function contextOf({ makefile, inherited }: Build, automatic: Record<string, string>, scope: Scope): Expansion {
  const sighted = new Set<string>();
  const lookUp = (name: string): Variable | undefined => {
    if (Object.hasOwn(automatic, name)) return { value: automatic[name] ?? "", written: "" };
    const found = inherited.get(name) ?? makefile.lookUp(name);
    if (!found || sighted.has(name)) return found;
    sighted.add(name);
    const written = found.written ?? found.value;
    if (written) sight(scope, "commands", `${name} = ${wordsOf(written).join(" ")}`);
    for (const used of found.uses ?? []) lookUp(used);
    return found;
  };
  return { shared: makefile.shared, cwd: makefile.cwd, lookUp };
}

function ignoredBy({ makefile, flags }: Build, target: string, prefix: string): string | undefined {
  const listed = makefile.rules.get(".IGNORE")?.needs;
  if (prefix.includes("-")) return "the `-` before the line";
  if (listed && (listed.length === 0 || listed.includes(target))) return "`.IGNORE`";
  return hasFlag(flags, "i", /^--ignore-errors$/) ? "make's `-i`" : undefined;
}

function runLine(build: Build, target: string, line: Line, context: Expansion, start: State, outer: Scope): State[] {
  const { rules, unread } = build.makefile;
  const scope = atLine(outer, line.file, line.line);
  sight(scope, "commands", `make ${target}: ${wordsOf(line.text.replaceAll("\\\n", " ")).join(" ")}`);
  const substituted: string[] = [];
  const text = expand(line.text, { ...context, onShell: (command) => substituted.push(command) });
  const flags = context.lookUp(".SHELLFLAGS") ? "$(.SHELLFLAGS)" : rules.has(".POSIX") ? "-ec" : "-c";
  const launcher = wordsOf(expand(`$(SHELL) ${flags}`, context));
  const run = (command: string, state: State): State[] =>
    runWith(
      launcher.every(isKnown) ? launcher : ["bash", "-eo", "pipefail", "-c"],
      { text: command, file: line.file, line: line.line, expanded: true },
      state,
      scope,
    );
  const prefixOf = (command: string): string => /^[\s@+-]*/.exec(command)?.[0] ?? "";
  const bare = (command: string): string => command.slice(prefixOf(command).length);
  const commands = text.split(/(?<!\\)\n/);
  const steps = rules.has(".ONESHELL") ? [prefixOf(text) + commands.map(bare).join("\n")] : commands;
  const state = line.uncertain || unread.length > 0 ? withWorld(start, { guesses: start.world.guesses + 1 }) : start;
  return untilFailure(substituted, state, scope.trial, (command, from) =>
    dropping(run(command, from), "`$(shell …)`"),
  ).flatMap((ready) =>
    untilFailure(steps, ready, scope.trial, (step, from) =>
      ignoring(run(bare(step), from), from, ignoredBy(build, target, prefixOf(text) + prefixOf(step)), scope),
    ),
  );
}

function runRecipe(build: Build, target: string, rule: Rule & { stem: string }, start: State, scope: Scope): State[] {
  const { makefile } = build;
  const all = rule.needs.join(" ");
  const context = contextOf(
    build,
    { "@": target, "<": rule.needs[0] ?? "", "^": all, "?": all, "*": rule.stem },
    scope,
  );
  const [first] = rule.recipe;
  const lines =
    first && makefile.rules.has(".ONESHELL")
      ? [{ ...first, text: rule.recipe.map(({ text }) => text).join("\n") }]
      : rule.recipe;
  const state = [...makefile.exported].reduce(
    (set, name) => withExport(set, name, expand(`$(${name})`, context)),
    start,
  );
  return untilFailure(lines, state, scope.trial, (line, from) => runLine(build, target, line, context, from, scope));
}

function update(outerBuild: Build, target: string, start: State, outer: Scope): State[] {
  const [{ makefile }, scope] = [outerBuild, { ...outer, depth: outer.depth + 1 }];
  scope.trial.spend(1 + (makefile.rules.size + start.options.size) / 100);
  if (!isKnown(target)) cannotSee(scope, "a prerequisite that is computed");
  const rule = isKnown(target) ? ruleFor(makefile, target) : undefined;
  if (!rule) return [start];
  if (tooDeep(scope)) return doubted(start);
  const defined = atLine(scope, rule.at.file, rule.at.line);
  const isFile =
    !makefile.rules.get(".PHONY")?.needs.includes(target) && makefile.shared.kindAt(resolve(makefile.cwd, target));
  if (isFile && rule.needs.length === 0 && !scope.trial.survey && !hasFlag(outerBuild.flags, "B", /^--always-make$/)) {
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
      untilFailure([...rule.needs, undefined], state, scope.trial, (need, from) =>
        need === undefined ? runRecipe(build, target, rule, from, scope) : update(build, need, from, scope),
      ),
    ),
  );
}

export const make: Launcher = (argv, start, outer) => {
  const given = readArguments(argv.slice(1), VALUED, Infinity);
  const { shared } = outer.trial;
  const cwd = resolve(start.cwd, ...valuesOf(given, "-C --directory"));
  const named = optionOf(given, "-f --file --makefile");
  const file = (named ? [named] : ["GNUmakefile", "makefile", "Makefile"])
    .map((name) => resolve(cwd, name))
    .find((path) => shared.kindAt(path));
  const overrides = new Map(given.operands.map(settingOf).filter((setting) => setting !== undefined));
  const goals = given.operands.filter((operand) => !settingOf(operand) && !/^\d+$/.test(operand));
  const builtIn: Record<string, string> = { ...DEFAULTS, CURDIR: cwd, MAKECMDGOALS: goals.join(" ") };
  const inherited = (name: string): string | undefined =>
    (name === "SHELL" || name === "MAKE" ? undefined : variable(name, start, outer)?.[0]) ??
    (Object.hasOwn(builtIn, name) ? builtIn[name] : undefined);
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
    return untilFailure(targets, state, scope.trial, (target, from) => update(build, target, from, scope));
  });
};
