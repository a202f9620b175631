// A Markdown plan as sections that hold boxes and other blocks. A box in a code block or a comment is no box.

import { fromMarkdown } from "mdast-util-from-markdown";
import type { Mark } from "proofloop/sdk";

export interface Box {
  title: string;
  /** The title with one spelling of emphasis and escapes, so that a formatter leaves it the same box. */
  key: string;
  done: boolean;
  mark: Mark;
}

export interface Block {
  text: string;
  start: number;
  /** Whether it follows the block before it without a blank line. */
  tight: boolean;
  /** The box that it starts with. */
  box?: Box;
  /** The box that it belongs to: its own, the one that it is indented beneath, or the last one above it. */
  owner?: Box;
  /** For a block that starts with a box, the box that it is indented beneath. */
  outer?: Box;
  /** The list items that it is nested in, after the line that introduces their list, such as "Later:". */
  under: string[];
  isCode: boolean;
}

export interface Section {
  /** 0 for what stands before the first heading. */
  depth: number;
  heading: string;
  key: string;
  /** A box in the heading itself. */
  box?: Box;
  start: number;
  /** Where the words of its heading end. */
  end: number;
  blocks: Block[];
  parent?: Section;
  children: Section[];
}

interface Node {
  type: string;
  value?: string;
  depth?: number;
  children?: Node[];
  position?: { start: { offset?: number }; end: { offset?: number } };
}

/** Only an x closes a box. `[]` and marks for work that has begun leave it open. */
const BOX = /^\[( ?[xX] ?|[ ~/>!?-]? ?)\](?![([:])\s*(\S.*)/s;
const LABEL = /^(?:.{1,80}:[*_]*|([*_]{2}).{1,80}\1)$/;
const FRONT_MATTER = /^---\n(?:[\w-]+:.*\n(?:[ \t].*\n)*|\n)+---\n/;
/** What a heading gains when its section is done and has no other place to say so. It stays the same section. */
export const DONE = " (done)";
export const withoutDone = (heading: string): string =>
  heading.endsWith(DONE) ? heading.slice(0, -DONE.length) : heading;
const EMPHASIS: Record<string, string> = { emphasis: "*", strong: "**" };

const startOf = (node: Node | undefined): number => node?.position?.start.offset ?? 0;
const endOf = (node: Node | undefined): number => node?.position?.end.offset ?? 0;
const squeezed = (text: string): string => text.replace(/\s+/g, " ").trim();

function wordsOf(source: string, node: Node): string {
  const mark = node.type === "paragraph" || node.type === "heading" ? "" : EMPHASIS[node.type];
  if (mark !== undefined) return `${mark}${(node.children ?? []).map((one) => wordsOf(source, one)).join("")}${mark}`;
  return node.type === "text" ? (node.value ?? "") : source.slice(startOf(node), endOf(node));
}

/** The box that a paragraph or a heading starts with. */
function boxOf(source: string, node: Node | undefined): Box | undefined {
  if (node?.type !== "paragraph" && node?.type !== "heading") return undefined;
  const start = startOf(node.children?.[0]);
  const [, inside = "", text] = source.slice(start, endOf(node.children?.at(-1))).match(BOX) ?? [];
  if (!text) return undefined;
  const [done, drawn] = [/x/i.test(inside), `[${inside}]`];
  return {
    title: squeezed(text),
    key: squeezed(wordsOf(source, node).match(BOX)?.[2] ?? text),
    done,
    mark: { start, end: start + drawn.length, done: done ? drawn : "[x]", open: done ? "[ ]" : drawn },
  };
}

/** The blocks of one node at the top of the document, as they are written, with their bullets and indentation. */
function blocksOf(source: string, top: Node, label: string[], above: Box | undefined): [Block[], Box | undefined] {
  const blocks: Block[] = [];
  const pending: [node: Node, under: string[], inside?: Box, own?: Box][] = [[top, label]];
  let last = above;
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, under, inside, own] = next;
    const children = node.children ?? [];
    if (node.type === "list" || node.type === "blockquote") {
      for (const child of children.toReversed()) pending.push([child, under, inside]);
    } else if (node.type === "listItem") {
      const [first, box] = [children[0], children[0]?.type === "paragraph" ? boxOf(source, children[0]) : undefined];
      const deeper = [...under, box?.title ?? squeezed(source.slice(startOf(first), endOf(first)))];
      if (box && !inside) last = box;
      for (const child of children.slice(1).reverse()) pending.push([child, deeper, box ?? inside]);
      if (first) pending.push([first, under, inside, box]);
    } else if (node.type !== "html" || !node.value?.trimStart().startsWith("<!--")) {
      const start = source.lastIndexOf("\n", startOf(node)) + 1;
      const tight = source.slice(source.lastIndexOf("\n", start - 2) + 1, start).trim() !== "";
      const [text, isCode] = [source.slice(start, endOf(node)), node.type === "code"];
      blocks.push({ text, start, tight, box: own, owner: own ?? inside ?? last, outer: own && inside, under, isCode });
    }
  }
  return [blocks, last];
}

const startsWithBox = (source: string, node: Node | undefined): boolean =>
  node?.type === "list" && !!boxOf(source, node.children?.[0]?.children?.[0]);

/** Every section in order. The first is the whole document. */
export function outlineOf(text: string): Section[] {
  // A pasted list has no-break spaces, after which Markdown sees no item.
  const source = text.replaceAll("\u00a0", " ").replace(FRONT_MATTER, (matter) => matter.replace(/./g, " "));
  const nodes: Node[] = fromMarkdown(source).children;
  let section: Section = { depth: 0, heading: "", key: "", start: 0, end: 0, blocks: [], children: [] };
  const [sections, keys] = [[section], new Set<string>()];
  let above: Box | undefined;
  let label: string[] = [];
  for (const [at, node] of nodes.entries()) {
    if (node.type === "heading") {
      const [depth, box] = [node.depth ?? 1, boxOf(source, node)];
      let parent = section;
      while (parent.parent && parent.depth >= depth) parent = parent.parent;
      const heading = box?.title ?? squeezed(source.slice(startOf(node.children?.[0]), endOf(node.children?.at(-1))));
      const words = box?.key ?? withoutDone(squeezed(wordsOf(source, node)));
      const key = keys.has(words) ? `${parent.key} > ${words}` : words;
      keys.add(key);
      section = {
        depth,
        heading,
        key,
        box,
        start: startOf(node),
        end: endOf(node.children?.at(-1)),
        blocks: [],
        parent,
        children: [],
      };
      parent.children.push(section);
      sections.push(section);
    }
    const written = source.slice(startOf(node), endOf(node));
    const isLabel = node.type === "paragraph" && LABEL.test(written) && startsWithBox(source, nodes[at + 1]);
    const isBreak = node.type === "heading" || node.type === "thematicBreak";
    if (isBreak || isLabel) above = undefined;
    if (!isBreak) {
      const [blocks, last] = blocksOf(source, node, isLabel ? [written] : label, above);
      for (const block of blocks) section.blocks.push(block);
      above = last;
    }
    label = isLabel ? [written] : [];
  }
  return sections;
}

/** A section and all beneath it. */
export const within = (section: Section): Section[] => [section, ...section.children.flatMap(within)];

/** A section and all above it, outermost first. */
export const trailOf = (section: Section): Section[] => (section.parent ? [...trailOf(section.parent), section] : []);

/** Blocks as one text, without the indentation that they share. */
export function joined(blocks: Pick<Block, "text" | "tight">[]): string {
  const lines = blocks.flatMap(({ text, tight }, at) => [...(tight || at === 0 ? [] : [""]), ...text.split("\n")]);
  const shared = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), 99);
  return lines.map((line) => line.slice(shared)).join("\n");
}
