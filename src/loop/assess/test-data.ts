import { posix } from "node:path";
import { kindIn, type Layout } from "../../guard/edits.ts";
import { inlineTests, withInlineTests } from "../../guard/inline-tests.ts";
import { isCode } from "../../guard/judge-files.ts";
import { isTestData, mayBeTestData, namesFor, type Readers } from "../../guard/test-data.ts";
import { formatCommand } from "../../system/command.ts";
import type { Candidate } from "../proving/candidate.ts";

/** The pinned code and settings in which one of `names` stands. */
function readersOf({ trees, pin, checks }: Candidate, layout: Layout, names: string[]): Readers {
  const readers: Readers = {
    tests: [],
    settings: checks.map(({ command }) => ({ path: "", text: formatCommand(command) })),
    product: [],
    sources: trees.paths(pin.tree).filter((path) => isCode(path) && (kindIn(layout, path) ?? "inline") === "inline"),
  };
  for (const [path, text] of trees.texts(pin.tree, trees.holding(pin.tree, names))) {
    const [kind, name] = [kindIn(layout, path), posix.basename(path)];
    if (kind === "test" || layout.scripts.has(path)) readers.tests.push({ path, text });
    else if (kind === "config" || kind === "manifest") readers.settings.push({ path, text });
    else if (kind === "inline") {
      readers.tests.push({ path, text: inlineTests(name, text) });
      readers.product.push({ path, text: withInlineTests(name, text, "") });
    } else if (!kind && !/\.(?:md|rst|txt)$|^\./i.test(name)) readers.product.push({ path, text });
  }
  return readers;
}

/** The changed files that no convention calls a fixture, and that the pinned tests use as one. */
export function changedTestData(candidate: Candidate, layout: Layout): Set<string> {
  const { trees, pin, tree } = candidate;
  const paths = trees
    .changes(pin.tree, tree)
    .flatMap(({ path, status }) =>
      status !== "added" && !isCode(path) && !kindIn(layout, path) && mayBeTestData(path) ? path : [],
    );
  if (paths.length === 0) return new Set();
  const readers = readersOf(candidate, layout, [...new Set(paths.flatMap(namesFor))]);
  return new Set(paths.filter((path) => isTestData(path, readers)));
}
