// Adds an entry to someone's Markdown file in that file's own style, and changes no character of it. Pure.
import { fromMarkdown } from "mdast-util-from-markdown";
import type { Lesson } from "../../ledger/events.ts";
import { detailsOf, lessonLine } from "./lesson.ts";

type Block = ReturnType<typeof fromMarkdown>["children"][number];

const inert = (text: string): string => text.replace(/[\\<[]/g, "\\$&").replace(/^[#>`~=+*-]/, "\\$&");

function layoutOf(source: string): {
  blocks: Block[];
  eol: string;
  bullet: string;
  textOf(block: Block): string;
  endOf(block: Block): number;
} {
  const skip = source.startsWith("\uFEFF") ? 1 : 0;
  const blocks = fromMarkdown(source.slice(skip)).children;
  const endOf = (block: Block): number => skip + (block.position?.end.offset ?? 0);
  const textOf = (block: Block): string => source.slice(skip + (block.position?.start.offset ?? 0), endOf(block));
  const list = blocks.findLast((block) => block.type === "list" && !block.ordered);
  const bullet =
    (list &&
      source.slice(source.lastIndexOf("\n", skip + (list.position?.start.offset ?? 0)) + 1).match(/^ *[-*+] /)?.[0]) ||
    "- ";
  return { blocks, eol: source.includes("\r\n") ? "\r\n" : "\n", bullet, textOf, endOf };
}

/** The lesson goes last: under a heading of its own if the file's entries have one each, else as an item of its list. */
export function withLesson(source: string, lesson: Lesson, date: string): string {
  const { blocks, eol, bullet, textOf } = layoutOf(source);
  const heading = blocks.findLast((block) => block.type === "heading");
  const dated = heading !== undefined && /\d{4}-\d\d-\d\d/.test(textOf(heading));
  const endsInList = blocks.at(-1)?.type === "list";
  const ended = source === "" || source.endsWith("\n") ? source : source + eol;
  const gap = ended === "" || ended.endsWith(eol + eol) ? "" : eol;
  if (!heading || (!dated && (heading.depth === 1 || endsInList)))
    return `${ended}${endsInList ? "" : gap}${bullet}${inert(lessonLine(lesson))}${eol}`;
  const details = detailsOf(lesson).map(inert);
  const body = endsInList ? details.map((line) => bullet + line).join(eol) : details.join(" ");
  return `${ended}${gap}${"#".repeat(heading.depth)} ${dated ? `${date}: ` : ""}${inert(lesson.problem)}${eol}${eol}${body}${eol}`;
}

/** The change goes last under "Unreleased", which is added above the newest release if it is not there. */
export function withChange(source: string, change: string): string {
  const { blocks, eol, bullet, textOf, endOf } = layoutOf(source);
  const item = bullet + inert(change);
  const insert = (at: number, text: string): string => source.slice(0, at) + text + source.slice(at);
  const open = blocks.findIndex((block) => block.type === "heading" && /unreleased/i.test(textOf(block)));
  const isRelease = (block: Block): boolean => block.type === "heading" && /\d+[.-]\d+/.test(textOf(block));
  const release = blocks.findIndex((block, index) => index > open && isRelease(block));
  const last = blocks.slice(open, release < 0 ? undefined : release).findLast(({ type }) => type !== "definition");
  if (open >= 0 && last) return insert(endOf(last), (last.type === "list" ? eol : eol + eol) + item);
  const newest = blocks[release];
  if (newest?.type !== "heading")
    return `${source}${source.endsWith("\n") ? "" : eol}${blocks.at(-1)?.type === "list" ? "" : eol}${item}${eol}`;
  return insert(
    endOf(newest) - textOf(newest).length,
    [`${"#".repeat(newest.depth)} Unreleased`, "", item, "", ""].join(eol),
  );
}
