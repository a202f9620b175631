// Lists the tasks of Makefiles, justfiles and Taskfiles, with the parsers that the mask analysis uses.
import type { Project, Task } from "proofloop/sdk";
import type { Folder } from "../folder.ts";
import { ProjectFiles } from "./files.ts";
import { justTasks } from "./just.ts";
import { makeTasks } from "./make.ts";
import { taskfileTasks } from "./task.ts";

const READERS = { make: makeTasks, just: justTasks, task: taskfileTasks };

export function tasksIn(folder: Folder, runner: Parameters<Project["tasks"]>[0], path: string): Task[] {
  folder.text(path);
  const files = new ProjectFiles(folder);
  try {
    return READERS[runner](files, files.absolute(path));
  } catch (error) {
    throw folder.report(path, error);
  }
}
