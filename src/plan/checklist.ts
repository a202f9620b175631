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
  /** Its first paragraph, from which its id is made. */
  title: string;
}

interface Node {
  type: string;
  value?: string;
  children?: Node[];
  position?: { start: { offset?: number }; end: { offset?: number } };
}

/** Only an x closes a box. `[]` and marks for work that has begun leave it open. */
const BOX = /^\[( ?[xX] ?|[ ~/>!?-]? ?)\](?![([:])\s*(\S.*)/s;

const EMPHASIS: Record<string, string> = { emphasis: "*", strong: "**" };

/** The boxes of a plan, in order, each with the text beneath it. One in a code block or a comment is no box. */
export function boxesOf(saved: string): Box[] {
  // A pasted list has no-break spaces, after which Markdown sees no item.
  const source = saved.replaceAll("\u00a0", " ");
  const start = source.startsWith("\uFEFF") ? 1 : 0;
  const offsetOf = (node: Node): number => start + (node.position?.start.offset ?? 0);
  const textOf = (node: Node): string => source.slice(offsetOf(node), start + (node.position?.end.offset ?? 0));
  // A formatter may change how emphasis and escapes are spelled, and the box stays the same box.
  const wordsOf = (node: Node): string => {
    const mark = node.type === "paragraph" ? "" : EMPHASIS[node.type];
    if (mark !== undefined) return `${mark}${(node.children ?? []).map(wordsOf).join("")}${mark}`;
    return node.type === "text" ? (node.value ?? "") : textOf(node);
  };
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
      const [claim, words] = [squeezed(text), squeezed(wordsOf(first).match(BOX)?.[2] ?? text)];
      const repeat = repeats.get(words) ?? 0;
      repeats.set(words, repeat + 1);
      const id = `plan-${digest([words, repeat]).slice(0, 8)}`;
      box = { id, claim, title: claim, done: /x/i.test(mark), offset: offsetOf(first), length: mark.length + 2 };
      boxes.push(box);
    }
    for (const child of children.slice(box ? 1 : 0).reverse()) pending.push([child, box ?? above]);
  }
  return boxes;
}

/** `source` with the boxes in `marks` ticked or opened, and no other character changed. */
export function marked(source: string, marks: Map<string, boolean>): string {
  const characters = source.split("");
  for (const { id, done, offset, length } of boxesOf(source)) {
    if ((marks.get(id) ?? done) === done) continue;
    characters.fill("", offset, offset + length);
    characters[offset] = done ? "[ ]" : "[x]";
  }
  return characters.join("");
}

/** What a text says, whatever its ticks, list markers and layout. */
const lettersOf = (text: string): string => text.replace(/\[ ?[xX] ?\]|^\s*\d+[.)]|[^\p{L}\p{N}]/gmu, "");

/**
 * The user's plan with the loop's ticks. Where the loop's plan says something that neither the user's nor the plan `before`
 * both does, it stays, and gains the user's new boxes at its end.
 */
export function combined(loops: string, users: string, before = ""): string {
  const [known, said] = [boxesOf(loops), lettersOf(users + before)];
  if (loops.split("\n").every((line) => said.includes(lettersOf(line))))
    return marked(users, new Map(known.filter(({ done }) => done).map(({ id }) => [id, true])));
  const ids = new Set(known.map(({ id }) => id));
  const added = boxesOf(users)
    .filter(({ id, done }) => !done && !ids.has(id))
    .map(({ title, claim }) => `- [ ] ${title}\n${claim === title ? "" : `\n ${claim.slice(title.length)}\n`}`);
  const end = loops.includes("\r\n") ? "\r\n" : "\n";
  return loops + `${added.length === 0 || loops.endsWith("\n") ? "" : "\n"}${added.join("")}`.replaceAll("\n", end);
}
