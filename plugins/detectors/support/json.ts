import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { lineFinder } from "./cite.ts";
import { EMPTY, type Tree } from "./tree.ts";

export function json(text: string): Tree {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  const [[error], lineOf] = [errors, lineFinder(text)];
  if (error) throw new Error(`Not JSON: ${printParseErrorCode(error.error)} at line ${lineOf(error.offset)}.`);

  const wrap = ({ type, offset, value, children = [] }: Node): Tree => ({
    line: lineOf(offset),
    ...(value !== undefined && value !== null && { text: String(value) }),
    items: () => (type === "array" ? children.map(wrap) : []),
    entries: () =>
      (type === "object" ? children : []).map(({ children: [key, inner] = [], offset }) => [
        String(key?.value),
        inner ? wrap(inner) : EMPTY,
        lineOf(offset),
      ]),
  });
  return root ? wrap(root) : EMPTY;
}
