// A work list as items with ids, whatever its format.

import type { Mark, WorkItem } from "proofloop/sdk";
import { readWith, type SavedList } from "../../host/lists.ts";
import { builtIn, provided } from "../../host/registry.ts";
import { messageOf, Refusal } from "../../system/errors.ts";
import { digest } from "../../system/hash.ts";
import { oneLine } from "../../system/text.ts";

export interface Item extends Omit<WorkItem, "key" | "text" | "context"> {
  /** That of its criterion. */
  id: string;
  /** Its title and text. */
  asks: string;
  /** What it asks, and then its context. */
  claim: string;
  done: boolean;
  /** Ids. */
  needs: string[];
  marks: Mark[];
}

export interface List extends SavedList {
  items: Item[];
}

const FORMATS =
  "Write each piece of work as `- [ ] The work` or under a heading such as `## Phase 1`. " +
  'JSON may hold user stories, Task Master\'s tasks, beads or issues such as [{"number": 7, "title": "…"}]. ' +
  "A plugin can read other formats.";
/** A run reads the same few versions of its plan again and again. */
const REMEMBERED = 8;
const recent = new Map<string, List>();

const paragraphs = (...texts: (string | undefined)[]): string =>
  texts.flatMap((text) => text?.replace(/^\n+/, "").trimEnd() || []).join("\n\n");

/** Stored campaigns know their items by these ids, so the rules must stay. `repeat` counts the items before it of that name. */
function planId({ id, key, title }: WorkItem, repeat: number): string {
  const isUsable = id && repeat === 0 && /^\w[\w-]{0,49}$/.test(id);
  return `plan-${isUsable ? id : digest([id ?? key ?? title, repeat]).slice(0, 8)}`;
}

function printedId({ id = "", key }: WorkItem, asks: string, first: string): string {
  const own = `item-${/^\w{1,40}$/.test(id) ? id : digest(id || key || asks).slice(0, 8)}`;
  // Issues of two repositories can share a number.
  return id && first !== asks ? `${own}-${digest(asks).slice(0, 8)}` : own;
}

function identified(found: WorkItem[], isPlan: boolean): Item[] {
  const named = new Map<string, Item[]>();
  const items = found.map((one): Item => {
    const { key, text, context, ...rest } = one;
    const [name, asks] = [one.id ?? key ?? one.title, paragraphs(one.title, text)];
    const earlier = named.get(name) ?? [];
    const item = {
      ...rest,
      id: isPlan ? planId(one, earlier.length) : printedId(one, asks, earlier[0]?.asks ?? asks),
      asks,
      claim: paragraphs(asks, context && `For context only:\n${context}`),
      done: one.done ?? false,
      needs: one.needs ?? [],
      marks: one.marks ?? [],
    };
    earlier.push(item);
    named.set(name, earlier);
    return item;
  });
  // A list may be a selection from a tracker, so a need that it lacks is none.
  const places = new Map(items.map((item, at) => [item, at]));
  // Of several with one name, such as "Write tests" beneath each of many boxes, the next one is meant.
  const meant = (name: string, by: Item): Item | undefined =>
    named.get(name)?.find((item) => (places.get(item) ?? 0) > (places.get(by) ?? 0)) ?? named.get(name)?.at(-1);
  const idsOf = (item: Item): string[] =>
    [...new Set(item.needs.flatMap((name) => meant(name, item)?.id ?? []))].filter((need) => need !== item.id);
  return items.map((item) => ({ ...item, needs: idsOf(item) }));
}

/** Goes by the decoded text, since that is all that git gives of a committed plan. */
function requirePlainText(subject: string, { text, file }: SavedList): void {
  const lineWith = (sign: (line: string) => boolean): number => text.split("\n").findIndex(sign) + 1;
  const [undecoded, coloured] = [
    lineWith((line) => /[\0\uFFFD]/.test(line)),
    lineWith((line) => line.includes("\x1b")),
  ];
  if (file && undecoded > 0)
    throw new Refusal(
      `${subject} is not UTF-8 text at line ${undecoded}; it may be in a Windows code page or UTF-16.`,
      "Save it as UTF-8, and commit it if git tracks it.",
    );
  if (coloured > 0)
    throw new Refusal(
      `${subject} has a terminal's colour codes at line ${coloured}, which can hide an item.`,
      "Remove them.",
    );
}

/** Refuses a list that is damaged, or that no reader knows. `subject` starts that message. */
export async function readList(saved: SavedList, subject = `The plan ${saved.file}`): Promise<List> {
  const key = `${saved.project}\n${saved.file}\n${saved.text}`;
  const known = recent.get(key);
  if (known) return known;
  if (!saved.text.trim()) throw new Refusal(`${subject} holds no work: it is empty.`, FORMATS);
  requirePlainText(subject, saved);
  const [own, all] = [await builtIn("lists"), (await provided("lists")).map(({ member }) => member)];
  const found = await readWith([...all.filter((reader) => !own.includes(reader)), ...own], saved).catch((error) => {
    throw new Refusal(`${subject} cannot be read: ${oneLine(messageOf(error), 500).replace(/\.$/, "")}.`);
  });
  if (!found) throw new Refusal(`${subject} holds no work that Proofloop can read.`, FORMATS);
  const list = { ...saved, items: identified(found, !!saved.file) };
  recent.set(key, list);
  for (const old of [...recent.keys()].slice(0, -REMEMBERED)) recent.delete(old);
  return list;
}

/** Another version of the same list. Undefined if there is none, or it cannot be read, as halfway through an edit. */
export async function versionOf({ file, project }: Omit<SavedList, "text">, text?: string): Promise<List | undefined> {
  try {
    return text === undefined ? undefined : await readList({ file, project, text });
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
