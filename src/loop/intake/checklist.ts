// A Markdown checklist, such as fix_plan.md. Pure.
import { fromMarkdown } from "mdast-util-from-markdown";
import { digest } from "../../system/hash.ts";

export interface Item {
  id: string;
  claim: string;
  done: boolean;
}

export interface Box extends Item {
  /** The offset of the character between its brackets. */
  offset: number;
}

interface Node {
  type: string;
  children?: Node[];
  position?: { start: { offset?: number }; end: { offset?: number } };
}

/** The boxes of `source`, in order. One in a code block or a comment is no box. */
export function boxesOf(source: string): Box[] {
  const start = source.startsWith("\uFEFF") ? 1 : 0;
  const [boxes, repeats]: [Box[], Map<string, number>] = [[], new Map()];
  const pending: Node[] = [fromMarkdown(source.slice(start))];
  for (let node = pending.pop(); node; node = pending.pop()) {
    for (const child of node.children?.toReversed() ?? []) pending.push(child);
    const first = node.type === "listItem" ? node.children?.[0] : undefined;
    if (first?.type !== "paragraph") continue;
    const [from, to] = [start + (first.position?.start.offset ?? 0), start + (first.position?.end.offset ?? 0)];
    const [, mark, text] = source.slice(from, to).match(/^\[([ xX])\]\s(.+)/s) ?? [];
    const claim = text?.replace(/\s+/g, " ").trim();
    if (!claim) continue;
    const repeat = repeats.get(claim) ?? 0;
    repeats.set(claim, repeat + 1);
    boxes.push({ id: `plan-${digest([claim, repeat]).slice(0, 8)}`, claim, done: mark !== " ", offset: from + 1 });
  }
  return boxes;
}

/** `source` with the boxes of `ids` ticked, and no other character changed. */
export function ticked(source: string, ids: Set<string>): string {
  const characters = source.split("");
  for (const { id, done, offset } of boxesOf(source)) if (!done && ids.has(id)) characters[offset] = "x";
  return characters.join("");
}
