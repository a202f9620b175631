import type { Standing } from "../ledger/standing.ts";
import { positionOf } from "../workspace/reclaim.ts";
import { type Call, callAgent, requireWorkingAgent } from "./agent-call.ts";
import { reclaimBranch } from "./attempt.ts";
import { campaignOf, criterionOf, Halt, type Run, standingOf } from "./context.ts";
import { type CheckerBrief, checkerPrompt } from "./prompts/checker.ts";
import { readContext } from "./prompts/parts.ts";
import { findingsText, type Judgement, judgementFor, readJudgement } from "./reply.ts";
import { spendingLimit } from "./stop.ts";
import { putBack, undoContractEdit } from "./tidy.ts";

const ASKS = 2;
const FAILS_TO_PARK = 3;

function briefFor(run: Run, standings: Standing[]): CheckerBrief {
  const { contract, workspace } = run;
  const { baseline, tree } = campaignOf(run);
  const subjects = standings.map(({ id, proof }) => ({ criterion: criterionOf(run, id), proof }));
  const since = (standings.length === 1 && standings[0]?.history.since) || baseline.tree;
  return {
    goal: contract.goal,
    subjects,
    rubrics: [...run.rubrics.values()].filter(({ name }) =>
      subjects.some(({ criterion }) => criterion.rubric === name),
    ),
    context: readContext(contract.context, workspace.directory),
    diff: workspace.trees.diff(since, tree),
  };
}

/** Undoes whatever the checker changed. What a check writes when it is run does not count as a change. */
function undoChanges(run: Run): boolean {
  const { trees } = run.workspace;
  const { tree } = campaignOf(run);
  const { created, rewritten } = run.ledger.state.byproducts;
  const contractEdited = undoContractEdit(run);
  const changes = trees.changes(tree, trees.snapshot());
  if (changes.length > 0) putBack(run, tree, "checker", "What the checker wrote");
  return contractEdited || changes.some(({ path }) => !created.has(path) && !rewritten.has(path));
}

function faultOf(call: Call, changedTree: boolean): string | undefined {
  if (changedTree || call.touchedLedger) return "it changed the workspace";
  if (call.ended === "timeout") return "it ran out of time";
  if (call.failure) return `it failed: ${call.failure.message}`;
  return call.code === 0 ? undefined : `it exited ${call.code}`;
}

/** One checker call: its judgement, or the reason why it is void. */
async function ask(run: Run, ids: string[], brief: CheckerBrief): Promise<Judgement | string> {
  run.signal.throwIfAborted();
  const limit = spendingLimit({ ...campaignOf(run), budget: run.contract.budget });
  if (limit) throw new Halt(limit.reason, limit.detail);
  const position = positionOf(run.workspace);
  const call = await callAgent(run, "checker", ids.join(","), checkerPrompt(brief));
  reclaimBranch(run, position);
  const changedTree = undoChanges(run);
  if (call.ended === "aborted") run.signal.throwIfAborted();
  requireWorkingAgent("checker", call);
  return faultOf(call, changedTree) ?? readJudgement(call.reply);
}

function recordVerdict(run: Run, { id, definition, history }: Standing, judgement: Judgement): void {
  const { ledger, contract } = run;
  const own = judgementFor(
    id,
    contract.criteria.map((criterion) => criterion.id),
    judgement,
  );
  ledger.record({ type: "verdict", criterion: id, tree: campaignOf(run).tree, definition, ...own });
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

/** Has the checker try to refute the criteria on the current tree. Each ends with a verdict, or parked. */
export async function verify(run: Run, ids: string[]): Promise<void> {
  const standings = ids.map((id) => standingOf(run, id));
  const brief = briefFor(run, standings);
  let voided: string | undefined;
  for (let asked = 0; asked < ASKS; asked++) {
    const answer = await ask(run, ids, { ...brief, voided });
    if (typeof answer !== "string") {
      for (const standing of standings) recordVerdict(run, standing, answer);
      return;
    }
    voided = answer;
    run.ledger.record({ type: "verdict-void", criteria: ids, summary: answer });
  }
  const question = `The checker gave no usable verdict in two calls: ${voided}. Mend or replace the checker.`;
  for (const id of ids) run.ledger.record({ type: "parked", criterion: id, question, options: [], by: "core" });
}
