// Which items are worked, and in what order. Pure.

import { Refusal } from "../../system/errors.ts";
import { listOf, oneLine } from "../../system/text.ts";
import type { Item } from "./read.ts";

/** `items`, where an open item that needs one that is left out is left out too. */
export function withUnreachable(items: Item[]): Item[] {
  const waiting = Map.groupBy(
    items.flatMap((item) => (item.done || item.leftOut ? [] : item.needs.map((need) => ({ need, item })))),
    ({ need }) => need,
  );
  const reasons = new Map<string, string>();
  const missing = items.filter(({ done, leftOut }) => leftOut && !done);
  for (const { id, title } of missing)
    for (const { item } of waiting.get(id) ?? []) {
      if (reasons.has(item.id)) continue;
      reasons.set(item.id, `it needs "${oneLine(title, 80)}", which is left out`);
      missing.push(item);
    }
  return items.map((item) => ({ ...item, leftOut: item.leftOut ?? reasons.get(item.id) }));
}

/** Each time, the item of the best priority among those whose needs have had their turn. Other needs are dropped. */
export function inOrder(items: Item[]): Item[] {
  const rank = ({ priority }: Item): number => priority ?? Number.MAX_VALUE;
  const rest = new Map(items.toSorted((a, b) => rank(a) - rank(b)).map((item) => [item.id, item]));
  const [ids, ordered] = [new Set(rest.keys()), [] as Item[]];
  while (rest.size > 0) {
    const next = rest.values().find(({ needs }) => !needs.some((need) => rest.has(need)));
    if (!next)
      throw new Refusal(
        `These items wait for each other: ${listOf(cycleIn(rest).map(({ title }) => title))}.`,
        "Take one of their dependencies out of the list.",
      );
    rest.delete(next.id);
    ordered.push({ ...next, needs: next.needs.filter((need) => ids.has(need)) });
  }
  return ordered;
}

/** Each of `items` needs another of them. */
function cycleIn(items: Map<string, Item>): Item[] {
  const trail: Item[] = [];
  for (let item = items.values().next().value; item; item = items.get(item.needs.find((id) => items.has(id)) ?? "")) {
    if (trail.includes(item)) return trail.slice(trail.indexOf(item));
    trail.push(item);
  }
  return trail;
}
