// One checker for each lens, then a skeptic for each finding. Only findings that survive count.

import type { Reviewer } from "../agents/prompts/council.ts";
import { gravestFirst, type Judgement } from "../agents/reply.ts";
import type { Lens } from "../contract/council.ts";
import type { Finding } from "../ledger/events.ts";

/** Findings beyond these, the least severe, stand unexamined. */
const SKEPTICS = 16;

type Raised = Finding & { lens: Lens };

/** The findings that would fail the work, each once, the gravest first. */
function charges(raised: Raised[]): Raised[] {
  return [...Map.groupBy(gravestFirst(raised), ({ summary }) => summary.toLowerCase()).values()].flatMap((same) =>
    same.slice(0, 1),
  );
}

/** The council's judgement of one criterion, or the reason why it has none. */
export async function runCouncil(
  lenses: Lens[],
  ask: (reviewer: Reviewer) => Promise<Judgement | string>,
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
    const answer = await ask({ lens });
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
    const answer = await ask({ lens: finding.lens, doubted: finding });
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
