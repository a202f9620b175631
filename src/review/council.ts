// One checker for each lens, then a skeptic for each finding. Only findings that survive count.

import type { CheckerBrief } from "../agents/prompts/checker.ts";
import type { Reviewer } from "../agents/prompts/council.ts";
import { gravestFirst, type Judgement, judgementFor } from "../agents/reply.ts";
import type { Lens } from "../contract/council.ts";
import type { CriterionState } from "../ledger/criterion-state.ts";
import type { Finding } from "../ledger/events.ts";
import { campaignOf, type Run } from "../loop/context.ts";
import { digest } from "../system/hash.ts";
import { consult } from "./checker-call.ts";

/** Findings beyond these, the least severe, stand unexamined. */
const SKEPTICS = 16;

type Raised = Finding & { lens: Lens };

/** The seat's judgement, or the reason why it gave none. An answer that was paid for is not asked for again. */
async function hear(
  run: Run,
  criterionState: CriterionState,
  brief: CheckerBrief,
  reviewer: Reviewer,
): Promise<Judgement | string> {
  const { id, definition, history } = criterionState;
  const doubted = reviewer.doubted?.summary;
  const key = digest([campaignOf(run).tree, definition, history.observed?.latest, reviewer.lens, doubted]);
  const known = history.opinions?.find((opinion) => opinion.key === key);
  if (known) return known;
  const answer = await consult(run, [id], { ...brief, reviewer });
  if (typeof answer === "string") return answer;
  // A skeptic's findings are about the finding, so they cannot excuse its `fail`.
  const ids = run.contract.criteria.map((criterion) => criterion.id);
  const own = doubted ? answer : judgementFor(id, ids, answer);
  run.ledger.record({ type: "opinion", criterion: id, lens: reviewer.lens, doubted, key, ...own });
  return own;
}

/** The findings that would fail the work, each once, the gravest first. */
function charges(raised: Raised[]): Raised[] {
  return [...Map.groupBy(gravestFirst(raised), ({ summary }) => summary.toLowerCase()).values()].flatMap((same) =>
    same.slice(0, 1),
  );
}

/** The council's judgement of one criterion, or the reason why it has none. */
export async function runCouncil(
  run: Run,
  criterionState: CriterionState,
  lenses: Lens[],
  brief: CheckerBrief,
): Promise<Judgement | string> {
  const evidence: Judgement["evidence"] = [];
  const raised: Raised[] = [];
  const questions: Finding[] = [];
  const asides: Finding[] = [];
  let escalated = false;
  const cite = (who: string, judgement: Judgement): void => {
    evidence.push(...judgement.evidence.slice(0, 3).map((item) => ({ ...item, action: `${who}: ${item.action}` })));
  };

  for (const lens of lenses) {
    const answer = await hear(run, criterionState, brief, { lens });
    if (typeof answer === "string") return answer;
    cite(lens, answer);
    escalated ||= answer.verdict === "escalate";
    for (const finding of answer.findings) {
      if (finding.outOfScope || answer.verdict === "pass") asides.push({ ...finding, lens, outOfScope: true });
      else (answer.verdict === "fail" ? raised : questions).push({ ...finding, lens });
    }
  }

  const charged = charges(raised);
  const survivors: Finding[] = [];
  for (const finding of charged.slice(0, SKEPTICS)) {
    const answer = await hear(run, criterionState, brief, { lens: finding.lens, doubted: finding });
    if (typeof answer === "string") return answer;
    cite("skeptic", answer);
    escalated ||= answer.verdict === "escalate";
    if (answer.verdict === "fail") survivors.push(finding);
    if (answer.verdict === "escalate") questions.push(finding, ...answer.findings);
  }
  survivors.push(...charged.slice(SKEPTICS));

  const verdict = escalated ? "escalate" : survivors.length > 0 ? "fail" : "pass";
  return { verdict, evidence, findings: [...questions, ...survivors, ...asides].slice(0, 50) };
}
