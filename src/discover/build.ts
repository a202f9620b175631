import { provided } from "../host/registry.ts";
import { Folder } from "./folder.ts";
import { Reader } from "./meaning.ts";
import { detectIn } from "./project.ts";
import { Tasks } from "./tasks.ts";
import { weigh } from "./weigh.ts";

/** The command that builds the project in `root`: its task of that name, or its tool's. Never one that serves or publishes. */
export async function buildOf(root: string): Promise<string | undefined> {
  const folder = new Folder(root);
  const results = await Promise.all((await provided("detectors")).map(({ member }) => detectIn(folder, member)));
  const tasks = results.flatMap((result) => result.tasks);
  const reader = new Reader(folder, new Tasks(tasks));
  const named = tasks.find((task) => task.name === "build" && !reader.task(task).hazard);
  return (named ?? weigh(results, folder).find(({ kind }) => kind === "build"))?.command;
}
