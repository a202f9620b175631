// Whether a checker's answer may be believed. Pure.

import type { Call } from "../agents/process.ts";
import type { Reviewer } from "../agents/prompts/council.ts";
import type { Judgement } from "../agents/reply.ts";
import { judgementFor, readJudgement } from "../agents/reply.ts";
import { firstFew } from "../system/text.ts";
import type { Change } from "../workspace/trees/trees.ts";

export interface CheckerAnswer {
  call: Call;
  /** How it left its copy of the tree. */
  changes: Change[];
  /** Files that running a check rewrites. */
  checkOutput: Set<string>;
  /** The criteria that it was asked about, and all of the contract's. */
  ids: string[];
  known: string[];
  reviewer?: Reviewer;
}

export function faultOf({
  call,
  changes,
  checkOutput,
}: Pick<CheckerAnswer, "call" | "changes" | "checkOutput">): string | undefined {
  const edited = changes.flatMap(({ path, status }) => (status === "added" || checkOutput.has(path) ? [] : path));
  if (edited.length > 0) return `it changed the work that it was to judge: ${firstFew(edited, 5)}`;
  if (call.touchedLedger) return "it changed the ledger";
  if (call.ended === "timeout") return "it ran out of time";
  if (call.failure) return `it failed: ${call.failure.message}`;
  return call.code === 0 ? undefined : `it exited ${call.code}`;
}

/** What makes a well-formed judgement void. */
function flawOf({ call, ids, known, reviewer }: CheckerAnswer, judgement: Judgement): string | undefined {
  const passes = reviewer?.doubted
    ? judgement.verdict === "pass"
    : ids.some((id) => judgementFor(id, known, judgement).verdict === "pass");
  if (passes && call.abilities.toolActivity && call.toolCalls === 0)
    return "it passed the work without looking at anything: it used no tool";
  const nothingToDoubt =
    reviewer && !reviewer.doubted && judgement.verdict === "fail" && judgement.findings.length === 0;
  return nothingToDoubt ? "it failed the work without a finding" : undefined;
}

/** The checker's judgement, or the reason why it is void. */
export function judgementIn(answer: CheckerAnswer): Judgement | string {
  const judgement = faultOf(answer) ?? readJudgement(answer.call.reply);
  return typeof judgement === "string" ? judgement : (flawOf(answer, judgement) ?? judgement);
}
