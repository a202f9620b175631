// What the maker's source, as opposed to its judge files, does to the judge.
import { kindIn, type Layout } from "../../guard/edits.ts";
import { gainsExit, loads } from "../../guard/exits.ts";
import { sourceFindings } from "../../guard/findings.ts";
import { isCode } from "../../guard/judge-files.ts";
import { campaignOf, type Run } from "../context.ts";
import { isUnpinned } from "../proving/weakening.ts";

function earlyExits(run: Run, layout: Layout, exiting: string[]): string[] {
  if (exiting.length === 0) return [];
  const { git, trees } = run.workspace;
  const { tree } = campaignOf(run).pin;
  const paths = git.fields(["ls-tree", "-z", "-r", "--name-only", tree]);
  const tests = [
    ...trees.texts(
      tree,
      paths.filter((path) => kindIn(layout, path) === "test" || layout.scripts.has(path)),
    ),
  ];
  return exiting.flatMap((path) => {
    const [victim] = tests.find(([, text]) => loads(text, path)) ?? [];
    return victim ? [`${path} now ends the process as soon as ${victim} loads it, so those tests no longer run.`] : [];
  });
}

export function readSource(run: Run, layout: Layout): { violations: string[]; remarks: string[] } {
  const { trees } = run.workspace;
  const { pin, tree } = campaignOf(run);
  const unpinned = isUnpinned(run);
  const paths = trees
    .changedPaths(pin.tree, tree)
    .filter((path) => isCode(path) && !unpinned(path) && (kindIn(layout, path) ?? "inline") === "inline");
  const pinned = trees.texts(pin.tree, paths);
  const files = [...trees.texts(tree, paths)].map(([path, after]) => ({ path, before: pinned.get(path) ?? "", after }));
  const found = files.map(({ path, before, after }) => sourceFindings(path, before, after));
  const exiting = files.filter(({ before, after }) => gainsExit(before, after)).map(({ path }) => path);
  return {
    violations: [...found.flatMap(({ violations }) => violations), ...earlyExits(run, layout, exiting)],
    remarks: found.flatMap(({ remarks }) => remarks),
  };
}
