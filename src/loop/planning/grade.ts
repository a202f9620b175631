// Grades a planned criterion's tests: each hunk of the source change is undone in turn, and some test should fail.

import { posix } from "node:path";
import type { Criterion } from "../../contract/schema.ts";
import type { Layout } from "../../guard/edits.ts";
import { kindIn } from "../../guard/edits.ts";
import { inlineTests } from "../../guard/inline-tests.ts";
import type { Hunk, Proof } from "../../ledger/events.ts";
import type { Undoable } from "../../plan/planning/hunks.ts";
import { hunksOf, sampleOf } from "../../plan/planning/hunks.ts";
import { mustPassOf } from "../../prove/must-pass.ts";
import { isDependencyFile } from "../../workspace/installers/installs.ts";
import { layoutOf } from "../assess/inspect.ts";
import { campaignOf, doing, logName } from "../journal.ts";
import type { Candidate } from "../proving/candidate.ts";

const DEFAULT_TIME_MS = 120_000;
const HUNK_LIMIT = 100;
/** No test is expected to notice these. */
const UNTESTABLE =
  /(?:\.(?:md|mdx|markdown|rst|adoc|txt)|(?:^|\/)(?:\.[^/]*ignore|\.gitattributes|\.gitkeep|LICENSE|README))$/i;

interface Mutation {
  hunk: Hunk;
  tree(): string;
}

function mutationsOf({ branch: { git }, trees, tree }: Candidate, from: string, layout: Layout): Mutation[] {
  const changes = trees
    .changes(from, tree)
    .filter(
      ({ path }) =>
        (kindIn(layout, path) ?? "inline") === "inline" && !UNTESTABLE.test(path) && !isDependencyFile(path),
    );
  const sample = sampleOf(changes, HUNK_LIMIT);
  const [old, now] = [from, tree].map((side) =>
    trees.texts(
      side,
      sample.map(({ path }) => path),
    ),
  );
  return sample.flatMap(({ path, status }) => {
    const [before = "", after = ""] = [old?.get(path), now?.get(path)];
    if (/[\0\uFFFD]/.test(before + after)) return [];
    const patch = git.raw([
      "--literal-pathspecs",
      "diff-tree",
      "-r",
      "-p",
      "-U0",
      "--no-ext-diff",
      "--no-textconv",
      from,
      tree,
      "--",
      path,
    ]);
    const testsIn = (text: string): string => inlineTests(posix.basename(path), text);
    const isSource = ({ undone }: Undoable): boolean =>
      status !== "modified" || kindIn(layout, path) !== "inline" || testsIn(undone()) === testsIn(after);
    return hunksOf(path, patch, before, after)
      .filter(isSource)
      .map(({ undone, ...hunk }) => ({
        hunk,
        tree: () =>
          status === "modified" ? trees.rewrite(tree, new Map([[path, undone()]])) : trees.mix(tree, from, [path]),
      }));
  });
}

/** `proof` is the criterion's green one. A slow check gets a sample of the hunks, or none. */
export async function grade(candidate: Candidate, criterion: Criterion, proof: Proof): Promise<void> {
  const [{ contract, journal, tree }, { id, check = "" }] = [candidate, criterion];
  const all = mutationsOf(candidate, campaignOf(journal).head, await layoutOf(candidate));
  // Code that was broken on purpose must not run where it can reach real data.
  const allowed = contract.production ? 0 : (contract.budget.gradeTime ?? DEFAULT_TIME_MS);
  const [deadline, runMs] = [Date.now() + allowed, Math.max(1, proof.durationMs / proof.runs.length)];
  const sample = sampleOf(all, Math.min(HUNK_LIMIT, Math.floor(allowed / runMs)));
  const untested: Hunk[] = [];
  let tried = 0;
  for (const { hunk, tree: undone } of sample) {
    const left = deadline - Date.now();
    if (left < runMs) break;
    using _step = doing(journal, `grading the tests of ${id}: hunk ${tried + 1} of ${sample.length}`);
    await candidate.show(undone());
    // Without the hunk the code may never end, which must not use up the time of all the others.
    const timeoutMs = Math.min(left, contract.budget.checkTime, 5000 + 5 * runMs);
    const result = await candidate.run(check, logName(journal, "grade"), {
      mustPass: mustPassOf(criterion),
      timeoutMs,
    });
    tried++;
    if (result.green) untested.push(hunk);
  }
  if (tried > 0) await candidate.show();
  journal.ledger.record({ type: "graded", criterion: id, tree, hunks: all.length, tried, untested });
}
