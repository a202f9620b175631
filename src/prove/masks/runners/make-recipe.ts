// Runs the lines of one rule.
import { untilFailure } from "../paths.ts";
import { atLine, type Scope, sight } from "../scope.ts";
import { runWith } from "../scripts.ts";
import { isKnown, type State, withEffects, withExport } from "../state.ts";
import { dropping } from "../wrappers.ts";
import { type Expansion, expand, type Variable, wordsOf } from "./make-expand.ts";
import type { Line, Makefile, Rule } from "./makefile.ts";
import { ignoring } from "./steps.ts";

export interface Build {
  makefile: Makefile;
  /** The options in force, from the command line and MAKEFLAGS. */
  flags: string[];
  /** The target-specific variables of the targets that led here. */
  inherited: ReadonlyMap<string, Variable>;
}

export const hasFlag = (flags: string[], letter: string, long: RegExp): boolean =>
  flags.some((flag) => long.test(flag) || (/^-?[a-zA-Z]+$/.test(flag) && flag.includes(letter)));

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
  const state =
    line.uncertain || unread.length > 0 ? withEffects(start, { guesses: start.effects.guesses + 1 }) : start;
  return untilFailure(substituted, state, scope.walk, (command, from) =>
    dropping(run(command, from), "`$(shell …)`"),
  ).flatMap((ready) =>
    untilFailure(steps, ready, scope.walk, (step, from) =>
      ignoring(run(bare(step), from), from, ignoredBy(build, target, prefixOf(text) + prefixOf(step)), scope),
    ),
  );
}

export function runRecipe(
  build: Build,
  target: string,
  rule: Rule & { stem: string },
  start: State,
  scope: Scope,
): State[] {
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
  return untilFailure(lines, state, scope.walk, (line, from) => runLine(build, target, line, context, from, scope));
}
