import type { Task } from "proofloop/sdk";
import { evaluate, type LookUp, readJustfile } from "../../prove/masks/runners/justfile.ts";
import { asShell, type ProjectFiles } from "./files.ts";

export function justTasks(files: ProjectFiles, file: string): Task[] {
  const { recipes, values } = readJustfile(file, files);
  const variable: LookUp = (name) => evaluate(values.get(name) ?? name, () => undefined);
  const [main] = recipes.keys();
  const aliases = Map.groupBy(
    [...values.keys()].filter((key) => key.startsWith("alias ")),
    (key) => values.get(key),
  );
  // A recipe that must be given arguments cannot be run by its name alone.
  const complete = [...recipes.values()].filter(({ parameters }) => parameters.every((each) => /^\*|=/.test(each)));
  return complete.map(({ name, before, after, lines, file: from, line }) => {
    const call = ([need]: string[]): string => `just ${need}`;
    const body = lines.map(({ text }) =>
      text.replace(/^[@-]+/, "").replace(/\{\{([^{}]*)\}\}/g, (_, inside: string) => evaluate(inside, variable)),
    );
    return {
      name,
      command: call([name]),
      aliases: [
        ...(aliases.get(name) ?? []).map((key) => key.replace("alias", "just")),
        ...(name === main ? ["just"] : []),
      ],
      runs: asShell([...before.map(call), ...body, ...after.map(call)]),
      source: files.source(from, line),
      ...(name.startsWith("_") && { confidence: 0 }),
    };
  });
}
