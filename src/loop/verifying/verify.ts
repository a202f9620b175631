import type { Standing } from "../../ledger/standing.ts";
import { findingsText, type Judgement, judgementFor } from "../agents/reply.ts";
import { campaignOf, criterionOf, type Run, standingOf } from "../context.ts";
import type { CheckerBrief } from "../prompts/checker.ts";
import { readContext } from "../prompts/parts.ts";
import { observerEdits } from "../proving/observe.ts";
import { consult } from "./checker-call.ts";
import { convene } from "./council.ts";
import { passOnDoubts } from "./doubts.ts";

const FAILS_TO_PARK = 3;

function briefFor(run: Run, standings: Standing[]): CheckerBrief {
  const { contract, workspace } = run;
  const { baseline, tree, remarks } = campaignOf(run);
  const subjects = standings.map(({ id, proof, history }) => ({
    criterion: criterionOf(run, id),
    observed: history.observed && { ...history.observed, edited: observerEdits(run, history.observed) },
    proof,
    wavered: history.flaky,
    doubts: history.doubted?.findings,
  }));
  const since = (standings.length === 1 && standings[0]?.history.since) || baseline.tree;
  return {
    goal: contract.goal,
    remarks,
    subjects,
    rubrics: [...run.rubrics.values()].filter(({ name }) =>
      subjects.some(({ criterion }) => criterion.rubric === name),
    ),
    context: readContext(contract.context, workspace.directory),
    diff: workspace.trees.diff(since, tree),
  };
}

function recordVerdict(run: Run, { id, definition, history }: Standing, judgement: Judgement): void {
  const { ledger, contract } = run;
  const own = judgementFor(
    id,
    contract.criteria.map((criterion) => criterion.id),
    judgement,
  );
  ledger.record({
    type: "verdict",
    criterion: id,
    tree: campaignOf(run).tree,
    definition,
    observation: history.observed?.latest,
    ...own,
  });
  if (own.verdict === "pass" || (own.verdict === "fail" && history.fails < FAILS_TO_PARK)) return;
  const lead =
    own.verdict === "escalate"
      ? "The checker asks for a person's judgement."
      : "The checker has failed this work three times.";
  ledger.record({
    type: "parked",
    criterion: id,
    question: `${lead} ${findingsText(own.findings)}`,
    options: [],
    by: "checker",
  });
}

function settle(run: Run, standings: Standing[], answer: Judgement | string): void {
  for (const standing of standings) {
    if (typeof answer !== "string") {
      recordVerdict(run, standing, answer);
      continue;
    }
    const question = `The checker gave no usable verdict in two calls: ${answer}. Mend or replace the checker.`;
    run.ledger.record({ type: "parked", criterion: standing.id, question, options: [], by: "core" });
  }
  const judged = standings.map(({ id }) => id);
  if (typeof answer !== "string") passOnDoubts(run, judged, answer.findings);
}

/** Has the checker try to refute the criteria on the current tree. Each ends with a verdict, or parked. */
export async function verify(run: Run, ids: string[]): Promise<void> {
  const plain = ids.filter((id) => !criterionOf(run, id).council);
  const together = plain.map((id) => standingOf(run, id));
  if (plain.length > 0) settle(run, together, await consult(run, plain, briefFor(run, together)));
  for (const id of ids) {
    const [{ council }, standing] = [criterionOf(run, id), standingOf(run, id)];
    if (council) settle(run, [standing], await convene(run, standing, council, briefFor(run, [standing])));
  }
}
