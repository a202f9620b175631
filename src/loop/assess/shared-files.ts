// Files that both a check and the maker write. Only an experiment tells whose they are.

import type { Stats } from "node:fs";
import { join } from "node:path";
import { isCheckGenerated, isRecord, recordsRun } from "../../guard/check-generated-changes.ts";
import { isCode } from "../../guard/judge-files.ts";
import type { Proof } from "../../ledger/events.ts";
import type { State } from "../../ledger/state.ts";
import type { Check } from "../../prove/checks.ts";
import type { CommandSpec } from "../../system/command.ts";
import { lstatOf } from "../../system/files.ts";
import { listOf } from "../../system/text.ts";
import { namedLike } from "../../workspace/trees/output-names.ts";
import type { Candidate } from "../proving/candidate.ts";
import type { Proved } from "./assess.ts";

const NEVER_A_FIX = /\.(?:log|pid|tmp)$|(?:^|\/)(?:\.?coverage|test-results|junit[^/]*)(?:\/|$)/;
/** A check may bring these up to date, and they then belong with the manifest's change. */
const LOCK_FILE = /(?:[.-]lock(?:\.\w+|b)?|go\.(?:sum|mod)|shrinkwrap\.json)$/;

/** The attempt as it should have been collected. */
export interface Amendment {
  tree: string;
  summary: string;
  /** Files that were taken for a check's output, and are work from now on. */
  filled?: string[];
}

export interface SharedFiles {
  byproducts: State["byproducts"];
  /** The tree as the maker left it, if what seemed a check's output was taken out. */
  left?: string;
  /** The checker's last verdict failed the criterion. It may have asked for just these files. */
  refuted: boolean;
}

/** Takes back in the files that were left out as the check's output, if they turn it green. */
async function claimOutput(
  candidate: Candidate,
  check: CommandSpec,
  { left, byproducts }: SharedFiles,
): Promise<Amendment | undefined> {
  const { trees, tree, folder } = candidate;
  if (!left) return undefined;
  const isOutput = namedLike(byproducts.created);
  // A check may trust its own record of an earlier run, and a forged one would turn it green.
  const mayBeFix = (path: string): boolean =>
    !NEVER_A_FIX.test(path) && (byproducts.empty.has(path) || !isRecord(path));
  const paths = trees
    .changes(tree, left)
    .flatMap(({ path, status }) => (status === "added" && isOutput(path) && mayBeFix(path) ? path : []));
  if (paths.length === 0) return undefined;
  const statsOf = (path: string): Stats | undefined => lstatOf(join(folder.root, path));
  await candidate.show(trees.mix(tree, left, paths));
  const times = new Map(paths.flatMap((path) => (statsOf(path)?.size ? [[path, statsOf(path)?.mtimeMs]] : [])));
  if (times.size === 0 || !(await candidate.tryOut(check, "with-output")).green) return undefined;
  // What the check only reads is the fix. What it writes again is its own, unless that is all there is.
  const read = [...times.keys()].filter((path) => statsOf(path)?.mtimeMs === times.get(path));
  const filled = read.length > 0 ? read : [...times.keys()];
  return {
    tree: trees.mix(tree, left, filled),
    filled,
    summary: `The check needs ${listOf(filled)} as the maker wrote it`,
  };
}

/** Undoes the changes to `paths` and runs the green checks again. Returns those that the checks make by themselves. */
async function generatedAmong(candidate: Candidate, green: Check[], head: string, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const { trees, tree, folder } = candidate;
  await candidate.show(trees.mix(tree, head, paths));
  let staysGreen = true;
  for (const { command } of green) staysGreen = (await candidate.tryOut(command, "without-output")).green && staysGreen;
  const checked = await folder.disk.latest();
  const differing = new Set(trees.changedPaths(tree, checked));
  const texts = [head, tree, checked].map((one) => trees.texts(one, paths));
  const generated = paths.filter((path) => {
    const [original, made, remade] = texts.map((text) => text.get(path));
    if (!differing.has(path)) return recordsRun(path, original, made);
    return !isCode(path) && original !== undefined && !!made && !!remade && isCheckGenerated(original, made, remade);
  });
  if (generated.length < paths.length) return generatedAmong(candidate, green, head, generated);
  return staysGreen ? generated : [];
}

/** Leaves out the changes to tracked files that only come from the maker's having run a check. */
async function dropOutput(
  candidate: Candidate,
  proofs: Proof[],
  { byproducts, refuted }: SharedFiles,
): Promise<Amendment | undefined> {
  if (byproducts.rewritten.size === 0 || refuted) return undefined;
  const { trees, tree, branch, checks } = candidate;
  const head = branch.headTree();
  const paths = trees
    .changes(head, tree)
    .flatMap(({ path, status }) =>
      status !== "added" && byproducts.rewritten.has(path) && !LOCK_FILE.test(path) ? path : [],
    );
  const generated = await generatedAmong(
    candidate,
    checks.filter((_, index) => proofs[index]?.green),
    head,
    paths,
  );
  return generated.length > 0
    ? { tree: trees.mix(tree, head, generated), summary: `Only the checks changed ${listOf(generated)}` }
    : undefined;
}

/** Corrects what counts as the proven attempt's work. If anything does, the attempt must be assessed again. */
export async function sortSharedFiles(
  candidate: Candidate,
  { proof, proofs }: Proved,
  shared: SharedFiles,
): Promise<Amendment | undefined> {
  const check = candidate.checks.find(({ definition }) => definition === proof?.definition);
  if (!check) return undefined;
  return proof?.green ? dropOutput(candidate, proofs, shared) : claimOutput(candidate, check.command, shared);
}
