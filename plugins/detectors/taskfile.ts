import type { Detector, Task } from "proofloop/sdk";
import { at, has, type Tree, textsOf } from "./support/tree.ts";
import { quoted } from "./support/words.ts";
import { yaml } from "./support/yaml.ts";

const call = (name = ""): string => `task ${quoted(name)}`;

const stepOf = (step: Tree): string =>
  has(step, "task") ? call(at(step, "task").text) : (step.text ?? at(step, "cmd").text ?? "");

function runsOf(task: Tree): string {
  const needs = at(task, "deps")
    .items()
    .map((need) => call(need.text ?? at(need, "task").text));
  const steps = [task, ...task.items(), ...at(task, "cmds").items()].map(stepOf);
  const watching = at(task, "watch").text === "true" ? ["task --watch"] : [];
  return [...needs, ...steps, ...watching].join("\n").replace(/\{\{[^{}]*\}\}/g, "$ARGUMENT");
}

export const taskfile: Detector = {
  name: "taskfile",
  files: ["{Taskfile,taskfile}{,.dist}.{yml,yaml}"],
  async detect(project) {
    const [file = ""] = project.matches;
    const tasks = at(await project.read(file, yaml), "tasks")
      .entries()
      .map(
        ([name, task, line]): Task => ({
          name,
          command: call(name),
          aliases: textsOf(at(task, "aliases")).map(call),
          runs: runsOf(task),
          source: { file, line },
          ...(at(task, "internal").text === "true" && { confidence: 0 }),
        }),
      );
    return { checks: [], tasks };
  },
};
