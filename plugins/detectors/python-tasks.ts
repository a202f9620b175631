import type { Detector, Task } from "proofloop/sdk";
import { pythonPrefix } from "./support/python.ts";
import { toml } from "./support/toml.ts";
import { at, type Tree, textsOf } from "./support/tree.ts";
import { quoted } from "./support/words.ts";

function runsOf(task: Tree, call: (name: string) => string, isTask: (step: string) => boolean): string | undefined {
  const steps = [task, at(task, "composite"), at(task, "sequence"), at(task, "depends-on"), at(task, "shell")].flatMap(
    textsOf,
  );
  const lines = [...steps.map((step) => (isTask(step) ? call(step) : step)), textsOf(at(task, "cmd")).join(" ")];
  return lines.join("\n").trim() || undefined;
}

/** The task tables of pdm, poe, taskipy, pixi and rye. */
export const pythonTasks: Detector = {
  name: "python-tasks",
  files: ["pyproject.toml", "pixi.toml"],
  async detect(project) {
    const tool = at(await project.read("pyproject.toml", toml), "tool");
    const prefix = await pythonPrefix(project);
    const tables: [file: string, table: Tree, runner: string, short: string][] = [
      ["pyproject.toml", at(tool, "pdm", "scripts"), "pdm run", "pdm"],
      ["pyproject.toml", at(tool, "poe", "tasks"), `${prefix}poe`, "poe"],
      ["pyproject.toml", at(tool, "taskipy", "tasks"), `${prefix}task`, "task"],
      ["pyproject.toml", at(tool, "rye", "scripts"), "rye run", "rye run"],
      ["pyproject.toml", at(tool, "pixi", "tasks"), "pixi run", "pixi r"],
      ["pixi.toml", at(await project.read("pixi.toml", toml), "tasks"), "pixi run", "pixi r"],
    ];
    const tasks = tables.flatMap(([file, table, runner, short]) => {
      const call = (name: string): string => `${runner} ${quoted(name)}`;
      const names = new Set(table.entries().map(([name]) => name));
      return table.entries().map(
        ([name, task, line]): Task => ({
          name,
          command: call(name),
          aliases: [`${short} ${name}`],
          runs: runsOf(task, call, (step) => step !== name && names.has(step)),
          source: { file, line },
        }),
      );
    });
    return { checks: [], tasks };
  },
};
