import type { Task } from "proofloop/sdk";
import { TooLarge } from "../../prove/masks/examination.ts";
import { type Expansion, expand, wordsOf } from "../../prove/masks/runners/make-expand.ts";
import { builtInVariable, Makefile, type Rule } from "../../prove/masks/runners/makefile.ts";
import { isKnown } from "../../prove/masks/state.ts";
import { confidenceByName } from "../names.ts";
import { asShell, type ProjectFiles } from "./files.ts";

function recipeOf(makefile: Makefile, target: string, rule: Rule): string[] {
  const automatic = new Map([
    ["@", target],
    ["<", rule.needs[0] ?? ""],
    ["^", rule.needs.join(" ")],
  ]);
  const context: Expansion = {
    shared: makefile.shared,
    cwd: makefile.cwd,
    lookUp(name) {
      const given = automatic.get(name);
      if (given !== undefined) return { value: given, written: "" };
      const found = rule.variables.get(name) ?? makefile.lookUp(name);
      // Of `GO = $(shell which go)`, the name says more than the value.
      const isComputed = found && (!isKnown(found.value.charAt(0)) || found.value.startsWith("$(shell"));
      return isComputed ? { value: `\${${name.replace(/\W/g, "_")}}`, written: "" } : found;
    },
  };
  // A rule that links a program only builds it, though the program be called a test.
  if (rule.recipe.some(({ text }) => text.includes("-o $@"))) return ["cc"];
  return rule.recipe
    .map(({ text }) => expand(text, context).replace(/(?<=^|[^\\]\n)[\s@+-]+/g, ""))
    .map((step) => (/\bcd /.test(step) ? `(${step}\n)` : step));
}

export function makeTasks(files: ProjectFiles, file: string): Task[] {
  const makefile = new Makefile(files, files.cwd, new Map(), (name) => builtInVariable(name, files.cwd, []));
  makefile.read(file);
  const main = wordsOf(expand("$(.DEFAULT_GOAL)", makefile))[0] ?? makefile.firstTarget;
  const runsOf = (name: string, rule: Rule): Pick<Task, "runs"> => {
    const needs = rule.needs.filter((need) => makefile.rules.has(need) || rule.recipe.length === 0);
    try {
      return {
        runs: asShell([
          ...needs.map((need) => (/\.(o|a|so)$/.test(need) ? "cc" : `make ${need}`)),
          ...recipeOf(makefile, name, rule),
        ]),
      };
    } catch (error) {
      if (error instanceof TooLarge) return {};
      throw error;
    }
  };
  // The likely checks are expanded first, in case the steps run out.
  const isLikely = (name: string): number => Number(confidenceByName(name) > 0.2);
  return [...makefile.rules]
    .filter(([name]) => /^\w[\w-]*$/.test(name))
    .sort(([a], [b]) => isLikely(b) - isLikely(a))
    .map(([name, rule]) => ({
      name,
      command: `make ${name}`,
      aliases: name === main ? ["make"] : [],
      ...runsOf(name, rule),
      source: files.source(rule.at.file, rule.at.line),
    }));
}
