// Proves the merged result, and finds out by experiment which of the user's uncommitted files it can do without.

import { namesOf, without } from "../../guard/compare.ts";
import type { Proof } from "../../ledger/events.ts";
import type { Measured } from "../../prove/in-folder.ts";
import type { CommandSpec } from "../../system/command.ts";
import type { LoopBranch } from "../../workspace/loop-branch.ts";
import { type Incoming, mergeTrees, treeWithout } from "../../workspace/merging/commits.ts";
import { candidateOf, type Run } from "../context.ts";
import { takeAsGiven } from "../in-copy/run-in-copy.ts";
import { requireSetUp } from "../proving/candidate.ts";
import { proveAll } from "../proving/proofs.ts";

/** Each trial may run every check, so the search ends after this many. */
const TRIALS = 40;

export interface ProvenMerge {
  tree: string;
  conflicts: string[];
  proofs: Proof[];
  /** The uncommitted files that the tree lacks. */
  left: string[];
}

export const holds = ({ conflicts, proofs }: ProvenMerge): boolean =>
  conflicts.length === 0 && proofs.every(({ green }) => green);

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

  /** Undefined if a `trial` cannot be set up. */
  const prove = async (left: string[], trial = false): Promise<ProvenMerge | undefined> => {
    const theirs = treeWithout(branch, incoming, tip, left);
    const { tree, conflicts } = mergeTrees(branch, incoming, branch.treeOf(fork), branch.treeOf(head), theirs);
    if (conflicts.length === 0 && !proven.has(tree)) {
      takeAsGiven(run.journal, tree);
      const failure = await candidateOf(run).install();
      if (failure && trial) return undefined;
      requireSetUp(failure);
      proven.set(tree, await proveAll(candidateOf(run)));
    }
    return { tree, conflicts, proofs: proven.get(tree) ?? [], left };
  };

  const atStart = async (check: CommandSpec, left: string[]): Promise<Measured> => {
    const tree = treeWithout(branch, incoming, uncommitted?.commit ?? fork, left);
    const key = JSON.stringify([tree, check]);
    const result = tried.get(key) ?? (await candidateOf(run).experiment(tree, check, "start"));
    tried.set(key, result);
    return result;
  };

  /** Whether a failure that the loop set out to mend goes away with these files, as it does with a new test. */
  const defineGoal = async (left: string[]): Promise<boolean> => {
    for (const { check } of run.contract.criteria) {
      const before = check && (await atStart(check, []));
      if (!check || !before || before.green) continue;
      const { green, report } = await atStart(check, left);
      if (green || without(namesOf(before.report, "failed"), namesOf(report, "failed")).length > 0) return true;
    }
    return false;
  };

  const passes = async (left: string[]): Promise<boolean> => {
    const result = await prove(left, true);
    return !!result && holds(result);
  };
  const spare = uncommitted?.untouched ?? [];
  const canPass = spare.length > 0 && ((await passes(spare)) || (await passes([])));
  const left = canPass ? await mostOf(spare, async (some) => (await passes(some)) && !(await defineGoal(some))) : [];
  return (await prove(left)) as ProvenMerge;
}
