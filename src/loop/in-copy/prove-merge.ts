// Proves the merged result, and finds out by experiment which of the user's uncommitted files it can do without.

import { namesOf, without } from "../../guard/compare.ts";
import type { Proof } from "../../ledger/events.ts";
import { readState } from "../../ledger/read.ts";
import type { ReportedProof } from "../../prove/checks.ts";
import type { Measured } from "../../prove/in-folder.ts";
import type { CommandSpec } from "../../system/command.ts";
import { pathsOfContract } from "../../system/loop-paths.ts";
import { listOf } from "../../system/text.ts";
import type { SetupFailure } from "../../workspace/folder.ts";
import type { LoopBranch } from "../../workspace/loop-branch.ts";
import { type Incoming, mergeTrees, treeWithout } from "../../workspace/merging/commits.ts";
import { candidateOf, type Run } from "../context.ts";
import { baselinesOf, proveBeside } from "../measuring/prove.ts";
import { proveAll } from "../proving/proofs.ts";
import { takeAsGiven } from "./run-in-copy.ts";

/** Each trial may run every check, so the search ends after this many. */
const TRIALS = 40;

export interface ProvenMerge {
  tree: string;
  conflicts: string[];
  proofs: Proof[];
  /** The uncommitted files that the tree lacks. */
  left: string[];
  /** Why the proof folder could not be set up for it. */
  failure?: SetupFailure;
}

export const holds = ({ conflicts, proofs, failure }: ProvenMerge): boolean =>
  !failure && conflicts.length === 0 && proofs.every(({ green }) => green);

/** As many of `files` as `canLeave` allows together, found by halving. */
async function mostOf(files: string[], canLeave: (files: string[]) => Promise<boolean>): Promise<string[]> {
  let left: string[] = [];
  let trials = 0;
  for (let before = -1; left.length > before; ) {
    before = left.length;
    // A file that only another one needed can go once that has gone, so the rest is tried again.
    const groups = [files.filter((path) => !left.includes(path))];
    for (const group of groups) {
      if (group.length === 0 || ++trials > TRIALS) break;
      const half = Math.ceil(group.length / 2);
      if (await canLeave([...left, ...group])) left = [...left, ...group];
      else if (group.length > 1) groups.push(group.slice(0, half), group.slice(half));
    }
  }
  return left.sort();
}

/** `branch` is in the user's repository, where the trees are written. */
export async function proveMerge(run: Run, branch: LoopBranch, incoming: Incoming): Promise<ProvenMerge> {
  const { head, tip, fork, uncommitted } = incoming;
  const proven = new Map<string, Proof[]>();
  const tried = new Map<string, Measured>();
  const [base, users] = [branch.treeOf(fork), branch.treeOf(head)];

  const tryOn = async (tree: string, check: CommandSpec): Promise<Measured> => {
    const key = JSON.stringify([tree, check]);
    const result = tried.get(key) ?? (await candidateOf(run).experiment(tree, check, "unmerged"));
    tried.set(key, result);
    return result;
  };

  /** Under `mustPass` a test may still fail, but only if it fails on one of the two branches too. */
  const withoutNewFailures = async ({ report, ...proof }: ReportedProof): Promise<Proof> => {
    const check = run.contract.criteria.find(({ id, mustPass }) => mustPass && id === proof.criterion)?.check;
    if (!check || !proof.green) return proof;
    let failing = namesOf(report, "failed");
    for (const tree of [users, branch.treeOf(tip)])
      if (failing.length > 0) failing = without(failing, namesOf((await tryOn(tree, check)).report, "failed"));
    const excerpt = `These tests fail only in the merged result: ${listOf(failing)}.`;
    return failing.length > 0 ? { ...proof, green: false, exit: 1, excerpt } : proof;
  };

  const prove = async (left: string[]): Promise<ProvenMerge> => {
    const loops = treeWithout(branch, incoming, tip, left);
    const { tree, conflicts } = await mergeTrees(branch, incoming, { base, loops, users });
    if (conflicts.length === 0 && !proven.has(tree)) {
      takeAsGiven(run.journal, tree);
      const failure = await candidateOf(run).install();
      if (failure) return { tree, conflicts, proofs: [], left, failure };
      const proofs: Proof[] = [];
      for (const proof of await proveAll(candidateOf(run))) proofs.push(await withoutNewFailures(proof));
      const { campaign } = readState(pathsOfContract(run.contract));
      proofs.push(...(await proveBeside(candidateOf(run), baselinesOf(campaign), true)));
      proven.set(tree, proofs);
    }
    return { tree, conflicts, proofs: proven.get(tree) ?? [], left };
  };

  /** Whether a failure that the loop set out to mend goes away with these files, as it does with a new test. */
  const defineGoal = async (left: string[]): Promise<boolean> => {
    const start = (lacking: string[]): string => treeWithout(branch, incoming, uncommitted?.commit ?? fork, lacking);
    for (const { check, mustPass = [""] } of run.contract.criteria) {
      const before = check && (await tryOn(start([]), check));
      if (!check || !before || before.green) continue;
      const { green, report } = await tryOn(start(left), check);
      const gone = without(namesOf(before.report, "failed"), namesOf(report, "failed"));
      if (green || gone.some((test) => mustPass.some((name) => test.includes(name)))) return true;
    }
    return false;
  };

  const passes = async (left: string[]): Promise<boolean> => holds(await prove(left));
  const spare = uncommitted?.untouched ?? [];
  const canPass = spare.length > 0 && ((await passes(spare)) || (await passes([])));
  const left = canPass ? await mostOf(spare, async (some) => (await passes(some)) && !(await defineGoal(some))) : [];
  return prove(left);
}
