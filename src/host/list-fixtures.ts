import { join } from "node:path";
import { globSync } from "tinyglobby";
import { readText } from "../system/files.ts";
import type { Output } from "./fixtures.ts";
import { edited, readWith } from "./lists.ts";
import { listsOf } from "./stand-ins.ts";
import type { Trusted } from "./trust.ts";

/** What a plugin's readers make of the lists in a fixture's folder: their items, and their lines once all is marked as done. */
export async function listsIn(plugin: Trusted, project: string): Promise<Output> {
  const [readers, items, marked] = [listsOf(plugin), [] as unknown[], [] as string[]];
  for (const file of readers.length > 0 ? globSync("**", { cwd: project, dot: true }).sort() : []) {
    const text = readText(join(project, file));
    const found = await readWith(readers, { text, file, project });
    if (!found) continue;
    const edits = found.flatMap(({ done, leftOut, marks = [] }) => (done || leftOut ? [] : marks));
    const done = edited(
      text,
      edits.map((mark) => ({ ...mark, text: mark.done })),
    );
    items.push(...found.map(({ marks: _, ...item }) => item));
    marked.push(...done.trimEnd().split(/\r?\n/));
  }
  return marked.length > 0 ? { items, marked } : {};
}
