// Marks finished work in a plan, and carries those marks from the loop's version of the plan to the user's.

import { type Edit, edited } from "../../host/lists.ts";
import { type Item, type List, versionOf } from "./read.ts";

/** By an item's id: the claim that was met, or false to open the item again. */
export type Marks = Map<string, string | false>;

/** What a text says, whatever its ticks, list markers and layout. */
const lettersOf = (text: string): string => text.replace(/\[ ?[xX] ?\]|^\s*\d+[.)]|[^\p{L}\p{N}]/gmu, "");

/** Whether `texts` say each line of `wanted`. */
export function covers(texts: (string | undefined)[], wanted: string): boolean {
  const lines = texts.join("\n").split("\n").map(lettersOf);
  const [same, said] = [new Set(lines), lines.join("")];
  return wanted
    .split("\n")
    .map(lettersOf)
    .every((line) => same.has(line) || said.includes(line));
}

const opening = ({ marks }: Item): Edit[] => marks.map((mark) => ({ ...mark, text: mark.open }));

/**
 * The list's text with `marks` set. An item that asks for more than the claim that was met stays open. One that is opened
 * again gets back what it had in the `original`, such as the steps that were ticked before the loop came.
 */
export function marked({ text, items }: List, marks: Marks, original?: List): string {
  const editsOf = (item: Item): Edit[] => {
    const claim = marks.get(item.id);
    if (claim && !item.done && covers([claim], item.asks))
      return item.marks.map((mark) => ({ ...mark, text: mark.done }));
    if (claim !== false || !item.done) return [];
    const was = original?.items.find(({ id, done }) => id === item.id && !done)?.marks;
    return opening(item).map((edit, at) => {
      const old = was?.length === item.marks.length ? was[at] : undefined;
      return { ...edit, text: (old && original?.text.slice(old.start, old.end)) || edit.text };
    });
  };
  return edited(text, items.flatMap(editsOf));
}

/** The list's text as if nothing were done. */
const unmarked = (list: List | undefined): string | undefined => list && edited(list.text, list.items.flatMap(opening));

/** All that each item asks for, its finished steps included. */
async function askedIn(list: List | undefined): Promise<Map<string, string>> {
  const opened = list && (await versionOf(list, unmarked(list)));
  return new Map(opened?.items.map(({ id, asks }) => [id, asks]));
}

/** The text of the user's plan, with all marked that is done in the loop's. */
export async function withMarksOf(loops: List, users: List): Promise<string> {
  const asked = await askedIn(loops);
  return marked(
    users,
    new Map(loops.items.flatMap(({ id, done, asks }) => (done ? [[id, asked.get(id) ?? asks]] : []))),
  );
}

/** The user's open items that the loop's plan lacks, or that they have added to or no longer leave out since the plan `before` both. */
export async function newsIn(users: List, loops: List, before?: List): Promise<Item[]> {
  if (users.text === loops.text) return [];
  const [known, earlier] = [loops, before ?? loops].map(({ items }) => new Map(items.map((item) => [item.id, item])));
  const isTakenUp = ({ id, leftOut }: Item): boolean =>
    !leftOut && [known, earlier].every((items) => items?.get(id)?.leftOut && !items.get(id)?.done);
  const differing = users.items.filter(
    (item) => !item.done && (known?.get(item.id)?.asks !== item.asks || isTakenUp(item)),
  );
  if (differing.length === 0) return [];
  const [ours, old] = [await askedIn(loops), await askedIn(before)];
  return differing.filter(
    (item) => !known?.has(item.id) || isTakenUp(item) || !covers([ours.get(item.id), old.get(item.id)], item.asks),
  );
}

/** The open item among `items` that leaves out the one with this id and title. A tag in its title may have given it another id. */
export function leavingOut(items: Item[], { id, title }: Pick<Item, "id" | "title">): Item | undefined {
  const words = lettersOf(title);
  const found =
    items.find((item) => item.id === id) ?? items.find((item) => item.leftOut && lettersOf(item.title).includes(words));
  return found?.leftOut && !found.done ? found : undefined;
}

/** The loop's items, with those left out that the user has deferred since the plan `before` both. What waits for what is then the user's word too. */
export function withDeferrals(loops: List, users: List, before?: List): Item[] {
  const deferral = (item: Item): Item | undefined =>
    item.done || item.leftOut || leavingOut(before?.items ?? [], item) ? undefined : leavingOut(users.items, item);
  if (!loops.items.some(deferral)) return loops.items;
  const needs = new Map(users.items.map((item) => [item.id, item.needs]));
  return loops.items.map((item) => deferral(item) ?? { ...item, needs: needs.get(item.id) ?? item.needs });
}

/**
 * The user's plan with the loop's marks. Where the loop's plan says something that neither the user's nor the plan `before`
 * both does, it stays, and gains the user's new items at its end. Undefined if the format does not allow that.
 */
export async function combined(loops: List, users: List, before?: List): Promise<string | undefined> {
  if (covers([unmarked(users), unmarked(before)], unmarked(loops) ?? "")) return withMarksOf(loops, users);
  const known = new Set(loops.items.map(({ id }) => id));
  const added = users.items.filter(({ id, done, leftOut }) => !done && !leftOut && !known.has(id));
  if (added.some(({ entry }) => !entry)) return undefined;
  const { text } = loops;
  const more = (added.length === 0 || text.endsWith("\n") ? "" : "\n") + added.map(({ entry }) => entry).join("");
  return text + more.replaceAll("\n", text.includes("\r\n") ? "\r\n" : "\n");
}
