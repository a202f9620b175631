import type { Task } from "proofloop/sdk";
import { readTaskfile, type Step } from "../../prove/masks/runners/taskfile.ts";
import { UNKNOWN } from "../../prove/masks/state.ts";
import { shellWord } from "../../system/text.ts";
import { asShell, type ProjectFiles } from "./files.ts";

const call = (name: string): string => `task ${shellWord(name)}`;
const stepOf = ({ task, cmd = "" }: Step): string => (task ? call(task) : cmd.replace(/\{\{[^{}]*\}\}/g, UNKNOWN));

export function taskfileTasks(files: ProjectFiles, file: string): Task[] {
  const taskfile = readTaskfile(file, files);
  if (!taskfile) throw new Error("It is not YAML in the shape of a Taskfile.");
  return Object.entries(taskfile.tasks).map(([name, { deps, cmds, aliases, watch, internal }]) => ({
    name,
    command: call(name),
    aliases: [...aliases.map(call), ...(name === "default" ? ["task"] : [])],
    runs: asShell([...deps.map(stepOf), ...cmds.map(stepOf), ...(watch ? ["task --watch"] : [])]),
    source: files.source(file, taskfile.lineOfName(name)),
    ...(internal && { confidence: 0 }),
  }));
}
