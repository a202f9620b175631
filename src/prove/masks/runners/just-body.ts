// Runs the lines of one recipe.

import { untilFailure } from "../paths.ts";
import { atLine, type Scope, sight } from "../scope.ts";
import { runWith, shebangOf } from "../scripts.ts";
import type { State } from "../state.ts";
import { evaluate, type Justfile, type LookUp, type Recipe, stringsIn } from "./justfile.ts";
import { ignoring } from "./steps.ts";

export function runBody(justfile: Justfile, recipe: Recipe, lookUp: LookUp, state: State, scope: Scope): State[] {
  const { file, name, attributes } = recipe;
  const lines: Recipe["lines"] = [];
  for (const { text, line } of recipe.lines) {
    if (text && !/^#(?!!)/.test(text)) sight(scope, "commands", `just ${name}: ${text}`);
    const filled = text.replace(/\{\{([^{}]*)\}\}/g, (_, expression: string) => evaluate(expression, lookUp));
    const last = lines.at(-1);
    if (last?.text.endsWith("\\")) last.text += `\n${filled}`;
    else lines.push({ text: filled, line });
  }
  const [first] = lines;
  const scripted = /\bscript\b(\([^)]*\))?/.exec(attributes);
  if (first && (scripted || first.text.startsWith("#!"))) {
    const named = stringsIn(scripted?.[1] ?? justfile.values.get("set script-interpreter") ?? "'sh' '-eu'");
    const launcher = scripted ? named : (shebangOf(first.text) ?? [first.text.slice(2)]);
    const text = lines
      .map(
        (each, index) =>
          each.text +
          "\n".repeat(Math.max(1, (lines[index + 1]?.line ?? 0) - each.line - each.text.split("\n").length + 1)),
      )
      .join("");
    return runWith([...launcher, "-c"], { text, file, line: first.line }, state, scope);
  }
  const launcher = stringsIn(justfile.values.get("set shell") ?? "'sh' '-cu'");
  return untilFailure(lines, state, scope.walk, ({ text, line }, from) => {
    const prefix = /^[@-]*/.exec(text)?.[0] ?? "";
    const ends = runWith(launcher, { text: text.slice(prefix.length), file, line }, from, scope);
    return ignoring(
      ends,
      from,
      prefix.includes("-") ? "the `-` before the line" : undefined,
      atLine(scope, file, line),
    );
  });
}
