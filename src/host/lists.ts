// Hands a work list to its readers, and holds what they return against the SDK.

import { join, relative } from "node:path";
import picomatch from "picomatch";
import type { ListReader, Mark, WorkItem } from "proofloop/sdk";
import * as v from "valibot";
import { readTextIfPresent } from "../system/files.ts";
import { valid } from "../system/json.ts";

/** A list as it was saved or printed. */
export interface SavedList {
  text: string;
  /** The plan's path from `project`. Undefined for a command's output. */
  file?: string;
  project: string;
}

const Offset = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const Words = v.optional(v.string());
const Items = v.array(
  v.object({
    id: Words,
    key: Words,
    title: v.pipe(v.string(), v.trim(), v.nonEmpty("Expected some text")),
    text: Words,
    context: Words,
    done: v.optional(v.boolean()),
    leftOut: Words,
    priority: v.optional(v.number()),
    needs: v.optional(v.array(v.string())),
    needsPlan: v.optional(v.boolean()),
    marks: v.optional(v.array(v.object({ start: Offset, end: Offset, done: v.string(), open: v.string() }))),
    entry: Words,
  }),
);

const neighbours = new Map<string, string | undefined>();

/** Read once in a process, so that the list stays the same list for a whole run. */
function beside({ file, project }: SavedList, path: string): string | undefined {
  const target = file && join(project, file, "..", path);
  if (!target || relative(project, target).startsWith("..")) return undefined;
  if (!neighbours.has(target)) neighbours.set(target, readTextIfPresent(target));
  return neighbours.get(target);
}

/** Moves marks from the text that a reader saw to the `saved` one, which may have a byte order mark and CRLF. */
function placeInSaved(saved: string, seen: string, marks: Mark[]): void {
  let [inSeen, inSaved] = [0, saved.startsWith("\uFEFF") ? 1 : 0];
  const advance = (offset: number): number => {
    if (offset < inSeen || offset > seen.length)
      throw new Error(`its reader gives a mark at ${offset} that overlaps another or lies outside the text`);
    for (; inSeen < offset; inSeen++) inSaved += saved.startsWith("\r\n", inSaved) ? 2 : 1;
    return inSaved;
  };
  for (const mark of marks.toSorted((a, b) => a.start - b.start))
    [mark.start, mark.end] = [advance(mark.start), advance(mark.end)];
}

/** The items as the first reader that knows the list has them, with their marks placed in the saved text. */
export async function readWith(readers: ListReader[], list: SavedList): Promise<WorkItem[] | undefined> {
  const [{ file }, text] = [list, list.text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n")];
  for (const reader of readers) {
    const name = file?.split(/[\\/]/).at(-1);
    if (name && !picomatch(reader.files, { dot: true, nocase: true })(name)) continue;
    const found = await reader.read({ text, file, beside: async (path) => beside(list, path) });
    if (!found) continue;
    const items = valid(Items, found, `the result of the reader "${reader.name}"`);
    placeInSaved(
      list.text,
      text,
      items.flatMap(({ marks = [] }) => marks),
    );
    return items;
  }
  return undefined;
}

export interface Edit extends Pick<Mark, "start" | "end"> {
  text: string;
}

/** `source` with the edits made, and no other character changed. */
export function edited(source: string, edits: Edit[]): string {
  const sorted = edits.toSorted((a, b) => a.start - b.start);
  const parts = sorted.map(({ start, text }, at) => source.slice(sorted[at - 1]?.end ?? 0, start) + text);
  return parts.join("") + source.slice(sorted.at(-1)?.end ?? 0);
}
