import { isAlias, isMap, isScalar, isSeq, parseDocument, visit } from "yaml";
import { lineFinder } from "./cite.ts";
import { EMPTY, type Tree } from "./tree.ts";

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
  if (error) throw new Error(`Not YAML: ${error.code} at line ${lineFinder(text)(error.pos[0])}.`);
  const anchors = new Map<string, unknown>();
  const targets = new Map<unknown, unknown>();
  visit(document, {
    Node(_, node) {
      if (isAlias(node)) targets.set(node, anchors.get(node.source));
      else if (node.anchor) anchors.set(node.anchor, node);
    },
  });
  return yamlTree(document.contents, targets, lineFinder(text));
}
