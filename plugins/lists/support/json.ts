// JSON whose values know their place in the text.

import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import type { Mark } from "proofloop/sdk";

export type { Node };

const JSON_START = /^\s*(?:\/\/.*\n\s*)*(?:\{\s*(?:["}]|\/[/*])|\[\s*(?:\{|\]\s*$|\/[/*]))/;

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split("\n").length;

/** The value in `text` from `start` to `end`. Its offsets count from `start`. */
export function parsed(text: string, start = 0, end = text.length): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text.slice(start, end), errors, { allowTrailingComma: true });
  const [first] = errors;
  if (!first) return root;
  const problem = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
  throw new Error(`its JSON is broken at line ${lineAt(text, start + first.offset)} (${problem.toLowerCase()})`);
}

/** Undefined for text that is not meant as JSON. */
export const jsonOf = (text: string): Node | undefined => (JSON_START.test(text) ? parsed(text) : undefined);

/** `acceptanceCriteria`, `acceptance_criteria` and `Acceptance Criteria` are one name. */
export const plainName = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");

export const fieldsOf = (node: Node | undefined): [name: string, value: Node][] =>
  (node?.type === "object" ? (node.children ?? []) : []).flatMap(({ children: [name, value] = [] }) =>
    name && value ? [[name.value, value]] : [],
  );

/** The first of the fields `names` that the object has. */
export function field(node: Node | undefined, ...names: string[]): Node | undefined {
  const fields = fieldsOf(node);
  return names.flatMap((wanted) => fields.findLast(([name]) => plainName(name) === plainName(wanted))?.[1] ?? [])[0];
}

export const entriesOf = (node: Node | undefined): Node[] => (node?.type === "array" ? (node.children ?? []) : []);

/** A value as a person would read it, with a line for each entry of a list. */
export function textOf(node: Node | undefined): string {
  if (!node || node.type === "null") return "";
  if (node.type === "object") return JSON.stringify(getNodeValue(node));
  if (node.type !== "array") return String(node.value).trim();
  return entriesOf(node)
    .map((entry) => `- ${textOf(entry)}`)
    .join("\n");
}

/** The first of the fields `names` that says something. */
export const said = (node: Node | undefined, ...names: string[]): string | undefined =>
  names.map((name) => textOf(field(node, name))).find(Boolean);

export function titleOf(text: string, entry: Node, ...names: string[]): string {
  const title = said(entry, ...names);
  if (!title) throw new Error(`the entry at line ${lineAt(text, entry.offset)} has no "${names[0]}"`);
  return title;
}

/** The fields `names` as paragraphs. Each but the description starts with its name. */
export const paragraphs = (node: Node, names: string[]): string =>
  names
    .flatMap((name) => {
      const text = said(node, name);
      if (!text || plainName(name) === "description") return text ?? [];
      const label = name.replace(/(?<=[a-z])(?=[A-Z])|_/g, " ").toLowerCase();
      return `${label.charAt(0).toUpperCase()}${label.slice(1)}:${/^- |\n/.test(text) ? "\n" : " "}${text}`;
    })
    .join("\n\n");

/** The mark that gives the field `name` one of two values. A field that is absent is added after the last. */
export function markOf(entry: Node, name: string, done: unknown, open: unknown): Mark {
  const [value, last] = [field(entry, name), entry.children?.at(-1) ?? entry];
  const [yes, no] = [JSON.stringify(done), JSON.stringify(open)];
  if (value) return { start: value.offset, end: value.offset + value.length, done: yes, open: no };
  const end = last.offset + last.length;
  return { start: end, end, done: `, "${name}": ${yes}`, open: "" };
}
