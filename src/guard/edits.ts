// How the judge files of two trees differ, and trees that have the source of one and the judge of the other.
import { posix } from "node:path";
import type { Change, Trees } from "../workspace/trees/trees.ts";
import type { Declared } from "./declared-files.ts";
import { inlineTests, withInlineTests } from "./inline-tests.ts";
import { isCode, type JudgeKind, kindOf } from "./judge-files.ts";
import { withJudgeKeys } from "./manifests.ts";

/** A changed file with both of its texts. Of source with tests inside, they hold only the tests. */
export interface Edit extends Pick<Change, "path" | "status"> {
  kind: JudgeKind;
  /** A check starts this file by its name. */
  started: boolean;
  before: string;
  after: string;
  /** `before` is the pinned text with its imports following a module that has moved. */
  followed?: boolean;
  /** The contract or a plugin names it as a test. */
  declared?: boolean;
}

export interface Layout {
  prefix: string;
  /** The files that the checks start. */
  scripts: Set<string>;
  /** Files that tests use as fixtures, though no convention says so. */
  data?: Set<string>;
  /** What `workspace.pin` and the plugins' runners say of a file. */
  declared?(path: string): Declared | undefined;
}

/** A file that is named outright is pinned as a whole. */
function withDeclared(
  kind: JudgeKind | undefined,
  declared: Declared | undefined,
  path: string,
): JudgeKind | undefined {
  if (!declared || kind === "test" || kind === "fixture" || kind === "config") return kind;
  if (declared === "settings" || kind === "manifest") return "config";
  return isCode(path) ? "test" : "fixture";
}

export function kindIn({ prefix, scripts, data, declared }: Layout, path: string): JudgeKind | undefined {
  if (data?.has(path)) return "fixture";
  const kind = withDeclared(kindOf(path.startsWith(prefix) ? path.slice(prefix.length) : path), declared?.(path), path);
  if (!scripts.has(path)) return kind;
  return kind === "test" || kind === "fixture" ? "test" : kind === "manifest" ? kind : "config";
}

export function judgeEdits(trees: Trees, from: string, to: string, layout: Layout): Edit[] {
  const changes = trees.changes(from, to).flatMap(({ path, status }) => {
    const kind = kindIn(layout, path);
    const declared = layout.declared?.(path) === "tests" && { declared: true };
    return kind ? [{ path, status, kind, started: layout.scripts.has(path), ...declared }] : [];
  });
  const [old, now] = [from, to].map((tree) =>
    trees.texts(
      tree,
      changes.map(({ path }) => path),
    ),
  );
  return changes.flatMap((change): Edit[] => {
    const { path, kind, status } = change;
    const name = posix.basename(path);
    const [before = "", after = ""] = [old, now]
      .map((texts) => texts?.get(path) ?? "")
      .map((text) => (kind === "inline" ? inlineTests(name, text) : text));
    if (kind === "inline" && before === after) return [];
    if (kind === "manifest" && (status === "deleted" || withJudgeKeys(name, after, before) === after)) return [];
    // An empty conftest.py only marks a folder, and a new manifest is a new package.
    const harmless = status === "added" && (kind === "manifest" || (isCode(name) && !after.trim()));
    return [{ ...change, kind: harmless ? "test" : kind, before, after }];
  });
}

/** The tree `body`, with the judge's part of each edited file as it is in the tree `judge`. */
export function withJudgeFilesFrom(trees: Trees, body: string, judge: string, edits: Edit[]): string {
  const isPartial = ({ kind }: Edit): boolean => kind === "inline" || kind === "manifest";
  const partial = edits.filter(isPartial);
  const [own, given] = [body, judge].map((tree) =>
    trees.texts(
      tree,
      partial.map(({ path }) => path),
    ),
  );
  const texts = partial.flatMap(({ path, kind }): [string, string][] => {
    const text = own?.get(path);
    const merge = kind === "inline" ? withInlineTests : withJudgeKeys;
    return text === undefined ? [] : [[path, merge(posix.basename(path), text, given?.get(path) ?? "")]];
  });
  const whole = edits.filter((edit) => !isPartial(edit)).map(({ path }) => path);
  return trees.rewrite(trees.mix(body, judge, whole), new Map(texts));
}
