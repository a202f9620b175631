import type { CheckerBrief } from "../agents/prompts/checker.ts";
import { readContext } from "../agents/prompts/parts.ts";
import { findingsText, type Judgement, judgementFor } from "../agents/reply.ts";
import type { CriterionState } from "../ledger/criterion-state.ts";
import { campaignOf, criterionOf, criterionStateOf, type Run } from "../loop/context.ts";
import { observerEdits } from "../loop/proving/observe.ts";
import { consult } from "./checker-call.ts";
import { runCouncil } from "./council.ts";
import { passOnDoubts } from "./doubts.ts";

const FAILS_TO_PARK = 3;

function briefFor(run: Run, criteria: CriterionState[]): CheckerBrief {
  const { contract, workspace } = run;
  const { baseline, tree, remarks } = campaignOf(run);
  const subjects = criteria.map(({ id, proof, history }) => ({
    criterion: criterionOf(run, id),
    observed: history.observed && { ...history.observed, edited: observerEdits(run, history.observed) },
    proof,
    flaky: history.flaky,
    doubts: history.doubted?.findings,
  }));
  const since = (criteria.length === 1 && criteria[0]?.history.since) || baseline.tree;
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

function recordVerdict(run: Run, { id, definition, history }: CriterionState, judgement: Judgement): void {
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

function settle(run: Run, criteria: CriterionState[], answer: Judgement | string): void {
  for (const criterionState of criteria) {
    if (typeof answer !== "string") {
      recordVerdict(run, criterionState, answer);
      continue;
    }
    const question = `The checker gave no usable verdict in two calls: ${answer}. Mend or replace the checker.`;
    run.ledger.record({ type: "parked", criterion: criterionState.id, question, options: [], by: "core" });
  }
  const judged = criteria.map(({ id }) => id);
  if (typeof answer !== "string") passOnDoubts(run, judged, answer.findings);
}

/** Has the checker try to refute the criteria on the current tree. Each ends with a verdict, or parked. */
export async function verify(run: Run, ids: string[]): Promise<void> {
  const plain = ids.filter((id) => !criterionOf(run, id).council);
  const together = plain.map((id) => criterionStateOf(run, id));
  if (plain.length > 0) settle(run, together, await consult(run, plain, briefFor(run, together)));
  for (const id of ids) {
    const [{ council }, criterionState] = [criterionOf(run, id), criterionStateOf(run, id)];
    if (council)
      settle(run, [criterionState], await runCouncil(run, criterionState, council, briefFor(run, [criterionState])));
  }
}
