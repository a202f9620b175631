/** A value in a JSON, YAML or TOML file. Whatever is missing or has another shape reads as empty. */
export interface Tree {
  line: number;
  /** Set for a string, number or boolean. */
  text?: string;
  items(): Tree[];
  entries(): [key: string, value: Tree, line: number][];
}

export const EMPTY: Tree = { line: 1, items: () => [], entries: () => [] };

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
