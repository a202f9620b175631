// What a run says about the items that it does not work. Pure.

import type { Contract, LeftOut } from "../contract/schema.ts";
import { counted, listOf, oneLine } from "../system/text.ts";
import type { Item } from "./lists/index.ts";

export const listedTitle = ({ title }: Item): string => oneLine(title, 120);

/** The open items that are left out, by reason. */
export const leftOutAmong = (items: Item[]): LeftOut[] =>
  [...Map.groupBy(items, ({ done, leftOut }) => !done && leftOut)].flatMap(([reason, some]) =>
    reason ? { reason: oneLine(reason), titles: some.map(listedTitle) } : [],
  );

/** The sentence that keeps "the goal is met" from meaning that the whole list is done. */
export function leftOutSentence({ leftOut = [] }: Contract): string {
  const titles = leftOut.flatMap((group) => group.titles);
  return titles.length > 0 ? `Left out of the list: ${listOf(titles)}.` : "";
}

export function noWorkDetail({ intakeDone = 0 }: Contract): string {
  const done = `: ${counted(intakeDone, "item is", "items are")} marked as done`;
  return `Intake found no work${intakeDone > 0 ? done : ""}.`;
}
