import type { Detector, Task } from "proofloop/sdk";
import { toml } from "./support/toml.ts";
import { at, textsOf } from "./support/tree.ts";
import { quoted } from "./support/words.ts";

const call = (name: string): string => `mise run ${quoted(name)}`;

const taskOf = (name: string, runs: string | undefined, file: string, line: number): Task => ({
  name,
  command: call(name),
  aliases: [`mise ${name}`, `mise r ${name}`],
  runs,
  source: { file, line },
});

export const mise: Detector = {
  name: "mise",
  files: ["{mise.toml,.mise.toml,.config/mise.toml,.mise/config.toml}", "{mise-tasks,.mise/tasks}/*"],
  async detect(project) {
    const tasks: Task[] = [];
    for (const file of project.matches) {
      if (!file.endsWith(".toml")) {
        tasks.push(taskOf(file.replace(/^.*\//, "").replace(/\.\w+$/, ""), `./${quoted(file)}`, file, 1));
        continue;
      }
      for (const [name, task, line] of at(await project.read(file, toml), "tasks").entries()) {
        const steps = [...textsOf(at(task, "depends")).map(call), ...textsOf(task), ...textsOf(at(task, "run"))];
        tasks.push(taskOf(name, steps.join("\n") || undefined, file, line));
      }
    }
    return { checks: [], tasks };
  },
};
