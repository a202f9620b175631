// What the checker is told. Nothing here may come from the maker's reply.

import { dirname, join, posix } from "node:path";
import type { Rubric } from "proofloop/sdk";
import type { CheckerBrief } from "../agents/prompts/checker.ts";
import { readContext } from "../agents/prompts/parts.ts";
import { rubricsOf } from "../contract/checks.ts";
import type { Contract, Criterion } from "../contract/schema.ts";
import { criterionOf } from "../contract/schema.ts";
import type { CriterionState } from "../ledger/criterion-state.ts";
import { blindGates, proofOf } from "../ledger/criterion-state.ts";
import type { Campaign, Observed } from "../ledger/state.ts";
import { evidenceText } from "../measure/words.ts";
import { readTextIfPresent } from "../system/files.ts";
import { plain } from "../system/text.ts";
import type { Trees } from "../workspace/trees/trees.ts";

export interface Evidence {
  contract: Contract;
  campaign: Campaign;
  rubrics: Rubric[];
  trees: Trees;
  /** The project's path in its repository, and its folder in the checker's copy. */
  prefix: string;
  directory: string;
  /** The loop's home, which has the checks' logs. */
  home: string;
}

/** The files that an `observe` command names and that have changed in this campaign. */
function observerEdits({ trees, campaign, prefix }: Evidence, { before }: Observed): string[] {
  const named = new Set(before.command.split(/[\s'";|&<>()=]+/).map((word) => posix.join(prefix, word)));
  return trees.changedPaths(campaign.baseline.tree, campaign.tree).filter((path) => named.has(path));
}

/** Where a command could touch a live system, the checker only reads. */
export const checkerMayRun = ({ production }: Contract, criteria: Criterion[]): boolean =>
  !production && criteria.every(({ rubric }) => rubric !== "ops");

export function briefOf(evidence: Evidence, criteria: CriterionState[]): CheckerBrief {
  const { contract, campaign, rubrics, trees, directory, home } = evidence;
  const subjects = criteria.map(({ id, proof, verdict, history, parts }) => ({
    isWhole: !!parts,
    untested: campaign.plans.parts.get(id)?.graded?.untested,
    criterion: criterionOf(contract, id),
    proof,
    figures: proof && evidenceText(proof, history.series),
    output: proof?.measured
      ? proof.excerpt
      : proof?.log && plain(readTextIfPresent(join(home, proof.log))?.slice(-8000) ?? "").trim(),
    observed: history.observed && { ...history.observed, edited: observerEdits(evidence, history.observed) },
    flaky: history.flaky && !history.series,
    earlier: verdict?.findings.filter(({ outOfScope }) => !outOfScope),
    doubts: history.doubted?.findings,
  }));
  const since = (criteria.length === 1 && criteria[0]?.history.since) || campaign.baseline.tree;
  return {
    goal: contract.goal,
    remarks: campaign.remarks,
    subjects,
    gates: campaign.terms.gates.map(({ command, definition }) => ({
      command,
      green: proofOf(campaign, definition)?.green === true,
      binding: campaign.binding.has(definition),
      blind: blindGates(campaign).includes(command),
    })),
    mayRun: checkerMayRun(
      contract,
      subjects.map(({ criterion }) => criterion),
    ),
    rubrics: rubrics.filter(({ name }) => subjects.some(({ criterion }) => rubricsOf(criterion).includes(name))),
    context: readContext(contract.context, directory, dirname(contract.file)),
    plan: contract.intake?.plan,
    diff: trees.diff(since, campaign.tree),
  };
}
