// JSON whose values know their place in the text.

import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import type { Mark } from "proofloop/sdk";

import { stateOf } from "./status.ts";

export type { Node };

const JSON_START = /^\s*(?:\/\/.*\n\s*)*(?:\{\s*(?:["}]|\/[/*])|\[\s*(?:\{|\]\s*$|\/[/*]))/;
const JSON_LINES = /^\s*\{[^\n]*\}[ \t]*\n\s*\{/;

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split("\n").length;

function moved(node: Node, by: number): Node {
  for (const child of node.children ?? []) moved(child, by);
  return Object.assign(node, { offset: node.offset + by });
}

function parsed(text: string, start: number, end: number): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text.slice(start, end), errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return root && moved(root, start);
  const problem = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
  throw new Error(`its JSON is broken at line ${lineAt(text, start + first.offset)} (${problem.toLowerCase()})`);
}

function parsedWhole(text: string): Node | undefined {
  if (!JSON_LINES.test(text)) return parsed(text, 0, text.length);
  const lines = [...text.matchAll(/[^\n]+/g)];
  const children = lines.flatMap(({ 0: line, index }) => parsed(text, index, index + line.length) ?? []);
  return { type: "array", offset: 0, length: text.length, children };
}

/** Several readers look at one text in turn. */
let latest: { text: string; root: Node | undefined } | undefined;

/** A value on each line counts as an array. Undefined for text that is not meant as JSON. */
export function jsonOf(text: string): Node | undefined {
  if (latest?.text !== text) latest = { text, root: JSON_START.test(text) ? parsedWhole(text) : undefined };
  return latest.root;
}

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

/** The fields `names` as paragraphs. Each but the description or body starts with its name. */
export const paragraphs = (node: Node, names: string[]): string =>
  names
    .flatMap((name) => {
      const text = said(node, name);
      if (!text || ["description", "body"].includes(plainName(name))) return text ?? [];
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

/** The names of the entries that an entry depends on. */
export const needsOf = (entry: Node): string[] =>
  entriesOf(field(entry, "dependsOn", "dependencies", "blockedBy")).map(textOf);

/** The word that `entries` have in the field `name` for finished work, if one of them is finished. */
export const doneWordOf = (entries: Node[], name: string): string | undefined =>
  entries.map((entry) => said(entry, name)).find((word) => stateOf(word).done);
