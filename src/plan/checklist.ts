// A Markdown checklist, such as fix_plan.md. Pure.
import { fromMarkdown } from "mdast-util-from-markdown";
import { digest } from "../system/hash.ts";

export interface Item {
  id: string;
  claim: string;
  done: boolean;
}

export interface Box extends Item {
  /** Where it stands in the source, brackets included. */
  offset: number;
  length: number;
}

interface Node {
  type: string;
  children?: Node[];
  position?: { start: { offset?: number }; end: { offset?: number } };
}

/** Only an x closes a box. `[]` and marks for work that has begun leave it open. */
const BOX = /^\[( ?[xX] ?|[ ~/>!?-]? ?)\](?![([:])\s*(\S.*)/s;

/** The boxes of a plan, in order, each with the text beneath it. One in a code block or a comment is no box. */
export function boxesOf(saved: string): Box[] {
  // A pasted list has no-break spaces, after which Markdown sees no item.
  const source = saved.replaceAll("\u00a0", " ");
  const start = source.startsWith("\uFEFF") ? 1 : 0;
  const offsetOf = (node: Node): number => start + (node.position?.start.offset ?? 0);
  const textOf = (node: Node): string => source.slice(offsetOf(node), start + (node.position?.end.offset ?? 0));
  const squeezed = (text: string): string => text.replace(/\s+/g, " ").trim();
  const [boxes, repeats]: [Box[], Map<string, number>] = [[], new Map()];
  const pending: [Node, Box?][] = [[fromMarkdown(source.slice(start))]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, above] = next;
    if (node.type === "paragraph" || node.type === "code") {
      if (above) above.claim += ` ${squeezed(textOf(node))}`;
      continue;
    }
    const children = node.children ?? [];
    const first = node.type === "listItem" && children[0]?.type === "paragraph" ? children[0] : undefined;
    const [, mark = "", text] = (first && textOf(first).match(BOX)) ?? [];
    let box: Box | undefined;
    if (first && text) {
      const claim = squeezed(text);
      const repeat = repeats.get(claim) ?? 0;
      repeats.set(claim, repeat + 1);
      const id = `plan-${digest([claim, repeat]).slice(0, 8)}`;
      box = { id, claim, done: /x/i.test(mark), offset: offsetOf(first), length: mark.length + 2 };
      boxes.push(box);
    }
    for (const child of children.slice(box ? 1 : 0).reverse()) pending.push([child, box ?? above]);
  }
  return boxes;
}

/** `source` with the boxes of `ids` ticked, and no other character changed. */
export function ticked(source: string, ids: Set<string>): string {
  const characters = source.split("");
  for (const { id, done, offset, length } of boxesOf(source)) {
    if (done || !ids.has(id)) continue;
    characters.fill("", offset, offset + length);
    characters[offset] = "[x]";
  }
  return characters.join("");
}
