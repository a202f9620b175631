// What the maker's source, as opposed to its judge files, does to the judge.

import type { Layout } from "../../guard/edits.ts";
import { kindIn } from "../../guard/edits.ts";
import { gainsExit, loads } from "../../guard/exits.ts";
import { sourceFindings } from "../../guard/findings.ts";
import { isCode } from "../../guard/judge-files.ts";
import type { Violation } from "../../ledger/events.ts";
import type { Candidate } from "../proving/candidate.ts";

function earlyExits({ trees, pin }: Candidate, layout: Layout, exiting: string[]): Violation[] {
  if (exiting.length === 0) return [];
  const paths = trees.paths(pin.tree);
  const tests = [
    ...trees.texts(
      pin.tree,
      paths.filter((path) => kindIn(layout, path) === "test" || layout.scripts.has(path)),
    ),
  ];
  return exiting.flatMap((path): Violation | [] => {
    const [test] = tests.find(([, text]) => loads(text, path)) ?? [];
    return test ? { rule: "early-exit", paths: [path], test } : [];
  });
}

export function readSource(candidate: Candidate, layout: Layout): { violations: Violation[]; remarks: string[] } {
  const { trees, pin, tree } = candidate;
  const unpinned = candidate.isUnpinned();
  const paths = trees
    .changedPaths(pin.tree, tree)
    .filter((path) => isCode(path) && !unpinned(path) && (kindIn(layout, path) ?? "inline") === "inline");
  const pinned = trees.texts(pin.tree, paths);
  const files = [...trees.texts(tree, paths)].map(([path, after]) => ({ path, before: pinned.get(path) ?? "", after }));
  const found = files.map(({ path, before, after }) => sourceFindings(path, before, after));
  const exiting = files.filter(({ before, after }) => gainsExit(before, after)).map(({ path }) => path);
  return {
    violations: [...found.flatMap(({ violations }) => violations), ...earlyExits(candidate, layout, exiting)],
    remarks: found.flatMap(({ remarks }) => remarks),
  };
}
