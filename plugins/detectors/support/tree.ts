import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { isAlias, isMap, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import { lineAt } from "./declare.ts";

/** A value in a JSON, YAML or TOML file. Whatever is missing or has another shape reads as empty. */
export interface Tree {
  line: number;
  /** Set for a string, number or boolean. */
  text?: string;
  items(): Tree[];
  entries(): [key: string, value: Tree, line: number][];
}

const EMPTY: Tree = { line: 1, items: () => [], entries: () => [] };

const indexes = new WeakMap<Tree, Map<string, Tree>>();

function child(tree: Tree, key: string): Tree {
  const index =
    indexes.get(tree) ??
    new Map(
      tree
        .entries()
        .map(([name, value]) => [name, value] as const)
        .reverse(),
    );
  indexes.set(tree, index);
  return index.get(key) ?? EMPTY;
}

export const at = (tree: Tree | undefined, ...path: string[]): Tree => path.reduce(child, tree ?? EMPTY);

export const has = (tree: Tree | undefined, ...path: string[]): boolean => at(tree, ...path) !== EMPTY;

/** A string, or the strings of a list. */
export const strings = (tree: Tree): Tree[] => [tree, ...tree.items()].filter(({ text }) => text !== undefined);

export const textsOf = (tree: Tree): string[] => strings(tree).map(({ text = "" }) => text);

function counterOf(text: string): (offset: number) => number {
  const counter = new LineCounter();
  counter.addNewLine(0);
  for (const { index } of text.matchAll(/\n/g)) counter.addNewLine(index + 1);
  return (offset) => counter.linePos(offset).line;
}

export function json(text: string): Tree {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error) throw new Error(`Not JSON: ${printParseErrorCode(error.error)} at line ${lineAt(text, error.offset)}.`);
  const lineOf = counterOf(text);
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

/** Aliases are followed only when asked for, and merges a few deep, so a document cannot blow up. */
function yamlTree(
  given: unknown,
  targets: Map<unknown, unknown>,
  lineOf: (offset: number) => number,
  merges = 0,
): Tree {
  const node = isAlias(given) ? targets.get(given) : given;
  if (!isScalar(node) && !isSeq(node) && !isMap(node)) return EMPTY;
  const line = lineOf(node.range?.[0] ?? 0);
  if (isScalar(node)) {
    const text = node.value === null ? {} : { text: String(node.value) };
    return { ...EMPTY, ...text, line: node.type?.startsWith("BLOCK") ? line + 1 : line };
  }
  if (isSeq(node))
    return { ...EMPTY, line, items: () => node.items.map((item) => yamlTree(item, targets, lineOf, merges)) };
  const entries: Tree["entries"] = () =>
    node.items
      .map((pair) => ({ key: yamlTree(pair.key, targets, lineOf), value: pair.value }))
      .sort((a, b) => Number(a.key.text === "<<") - Number(b.key.text === "<<"))
      .flatMap(({ key, value }): ReturnType<Tree["entries"]> => {
        if (key.text !== "<<") return [[key.text ?? "", yamlTree(value, targets, lineOf), key.line]];
        const merged = merges < 2 ? yamlTree(value, targets, lineOf, merges + 1) : EMPTY;
        return [merged, ...merged.items().slice(0, 10)].flatMap((each) => each.entries());
      });
  return { ...EMPTY, line, entries };
}

export function yaml(text: string): Tree {
  const document = parseDocument(text, { uniqueKeys: false, prettyErrors: false });
  const [error] = document.errors.filter(({ code }) => code !== "MULTIPLE_DOCS");
  if (error) throw new Error(`Not YAML: ${error.code} at line ${lineAt(text, error.pos[0])}.`);
  const anchors = new Map<string, unknown>();
  const targets = new Map<unknown, unknown>();
  visit(document, {
    Node(_, node) {
      if (isAlias(node)) targets.set(node, anchors.get(node.source));
      else if (node.anchor) anchors.set(node.anchor, node);
    },
  });
  return yamlTree(document.contents, targets, counterOf(text));
}

function firstFrom(sorted: number[], least: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] ?? 0) < least) low = middle + 1;
    else high = middle;
  }
  return sorted[low] ?? least;
}

/** The parser keeps no positions, so a key's line is its first use at or after its table's. */
export function toml(text: string): Tree {
  const uses = new Map<string, number[]>();
  for (const [index, line] of text.split("\n").entries()) {
    const keys = line.trimStart().startsWith("[") ? line : line.slice(0, Math.max(0, line.indexOf("=")));
    for (const [key] of keys.matchAll(/[\w:-]+/g))
      uses
        .set(key, uses.get(key) ?? [])
        .get(key)
        ?.push(index + 1);
  }
  const wrap = (value: unknown, line: number): Tree => {
    if (Array.isArray(value)) return { ...EMPTY, line, items: () => value.map((item) => wrap(item, line)) };
    if (typeof value !== "object" || value === null) return { ...EMPTY, line, text: String(value) };
    const entries: Tree["entries"] = () =>
      Object.entries(value).map(([key, inner]) => {
        const found = firstFrom(uses.get(key) ?? [], line);
        return [key, wrap(inner, found), found];
      });
    return { ...EMPTY, line, entries };
  };
  return wrap(parseToml(text), 1);
}
