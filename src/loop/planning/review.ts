// Has the checker review a plan before any maker is paid.

import type { PlanReviewBrief } from "../../agents/prompts/plan-review.ts";
import { planReviewPrompt } from "../../agents/prompts/plan-review.ts";
import type { Judgement } from "../../agents/reply.ts";
import { judgementFor } from "../../agents/reply.ts";
import { judgeEdits } from "../../guard/edits.ts";
import { remarksOn } from "../../guard/findings.ts";
import { judgementIn } from "../../review/believe.ts";
import type { Checker } from "../checking.ts";
import { callChecker, consult } from "../checking.ts";
import { campaignOf } from "../journal.ts";
import { loadHidden, textsOfHidden } from "./hidden-files.ts";
import type { Tried } from "./try-draft.ts";

/** What `PROOFLOOP_CRITERION` is in the review. */
const PLAN = "plan";

/** The judgement, or the reason why there is none. */
export function reviewPlan(
  checker: Checker,
  { parts, failures }: Tried,
  subject: Pick<PlanReviewBrief, "whole" | "missing">,
): Promise<Judgement | string> {
  const { contract, journal, trees } = checker;
  const [{ ledger, paths }, { tree: from }] = [journal, campaignOf(journal)];
  const { tree = from, hidden } = parts[0]?.source ?? {};
  const brief: PlanReviewBrief = {
    ...subject,
    goal: contract.goal,
    parts,
    failures,
    diff: trees.diff(from, tree),
    hidden: textsOfHidden(
      loadHidden(
        paths,
        hidden,
        parts.flatMap((part) => part.hidden),
      ),
    ),
    remarks: remarksOn(judgeEdits(trees, from, tree, { prefix: paths.prefix, scripts: new Set() })),
    operator: ledger.state.operator,
  };
  return consult(journal, [PLAN], async (voided) => {
    const answer = await callChecker(checker, tree, {
      as: "plan-review",
      criterion: PLAN,
      prompt: ledger.redact(planReviewPrompt({ ...brief, voided })),
      mayRun: false,
      seesHidden: true,
    });
    const judgement = judgementIn({ ...answer, ids: [PLAN], known: [] });
    return typeof judgement === "string" ? judgement : judgementFor(PLAN, [], judgement);
  });
}
