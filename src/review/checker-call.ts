// Asks the checker one question, and decides whether its answer may be believed.

import { requireWorkingAgent } from "../agents/call.ts";
import type { Call } from "../agents/process.ts";
import { type CheckerBrief, checkerPrompt } from "../agents/prompts/checker.ts";
import { asidesFor } from "../agents/prompts/operator.ts";
import { type Judgement, judgementFor, readJudgement } from "../agents/reply.ts";
import { callPatiently, requireAvailable } from "../agents/retry.ts";
import { requireBudget } from "../agents/spending.ts";
import { campaignOf, type Run } from "../loop/context.ts";
import { reclaimBranch } from "../loop/making/attempt.ts";
import { putBack, undoContractEdit } from "../loop/proving/tidy.ts";
import { positionOf } from "../workspace/reclaim.ts";
import { namedLike } from "../workspace/trees/output-names.ts";

const ASKS = 2;

/** Undoes whatever the checker changed. What a check writes when it is run does not count as a change. */
async function undoChanges(run: Run): Promise<boolean> {
  const { disk, trees } = run.workspace;
  const { tree } = campaignOf(run);
  const { created, rewritten } = run.ledger.state.byproducts;
  const contractEdited = undoContractEdit(run);
  const changes = trees.changes(tree, await disk.quickSnapshot());
  if (changes.length > 0) putBack(run, tree, "checker", "What the checker wrote");
  const isOutput = namedLike(created);
  return (
    contractEdited ||
    changes.some(
      ({ path, status }) => !(status === "added" ? isOutput(path) : created.has(path)) && !rewritten.has(path),
    )
  );
}

function faultOf(call: Call, changedTree: boolean): string | undefined {
  if (changedTree || call.touchedLedger) return "it changed the workspace";
  if (call.ended === "timeout") return "it ran out of time";
  if (call.failure) return `it failed: ${call.failure.message}`;
  return call.code === 0 ? undefined : `it exited ${call.code}`;
}

/** What makes a well-formed judgement void. */
function flawOf(
  run: Run,
  ids: string[],
  { reviewer }: CheckerBrief,
  call: Call,
  judgement: Judgement,
): string | undefined {
  const known = run.contract.criteria.map(({ id }) => id);
  const passes = reviewer?.doubted
    ? judgement.verdict === "pass"
    : ids.some((id) => judgementFor(id, known, judgement).verdict === "pass");
  const lookedAtNothing = call.abilities.toolActivity && call.toolCalls === 0;
  if (passes && lookedAtNothing) return "it passed the work without looking at anything: it used no tool";
  const nothingToDoubt =
    reviewer && !reviewer.doubted && judgement.verdict === "fail" && judgement.findings.length === 0;
  return nothingToDoubt ? "it failed the work without a finding" : undefined;
}

/** One checker call: its judgement, or the reason why it is void. */
async function ask(run: Run, ids: string[], brief: CheckerBrief): Promise<Judgement | string> {
  run.signal.throwIfAborted();
  requireBudget(run);
  const position = positionOf(run.workspace);
  const call = await callPatiently(
    run,
    "checker",
    ids.join(","),
    checkerPrompt({ ...brief, asides: asidesFor(run.ledger.state, ids) }),
  );
  reclaimBranch(run, position);
  const changedTree = await undoChanges(run);
  if (call.ended === "aborted") run.signal.throwIfAborted();
  requireWorkingAgent("checker", call);
  requireAvailable(run, "checker", call);
  const answer = faultOf(call, changedTree) ?? readJudgement(call.reply);
  return typeof answer === "string" ? answer : (flawOf(run, ids, brief, call, answer) ?? answer);
}

/** The checker's judgement. A void one is asked for once more; after that the result is the reason why it is void. */
export async function consult(run: Run, ids: string[], brief: CheckerBrief): Promise<Judgement | string> {
  let voided: string | undefined;
  for (let asked = 1; ; asked++) {
    const answer = await ask(run, ids, { ...brief, voided });
    if (typeof answer !== "string") return answer;
    voided = answer;
    run.ledger.record({ type: "verdict-void", criteria: ids, summary: answer });
    if (asked === ASKS) return answer;
  }
}
