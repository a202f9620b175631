import { type CriterionState, criterionStates } from "../ledger/criterion-state.ts";
import type { State } from "../ledger/state.ts";
import { fenced, oneLine, plain } from "../system/text.ts";
import { inline } from "./markdown-text.ts";
import { outlook } from "./next-steps.ts";
import type { Liveness } from "./status.ts";
import { proofWords, shortHash, spendingWords, unlandedLines } from "./words.ts";

function criterionSection({ id, status, claim, check, measure, proof, verdict, history }: CriterionState): string {
  const lines = [
    `- Claim: ${inline(claim)}`,
    check && `- Check: ${inline(check)}`,
    measure && `- Measure: ${inline(measure.command)}`,
    proof && `- Proof: ${proofWords(proof)}, on tree ${shortHash(proof.tree ?? "")} (${inline(proof.log ?? "")})`,
    verdict && `- Verdict: ${verdict.verdict}, on tree ${shortHash(verdict.tree)}`,
    ...(verdict?.evidence ?? []).map(({ action, observed }) => `  - ${inline(action)}: ${inline(observed)}`),
    ...(verdict?.findings ?? []).map(({ severity, summary }) => `  - Finding, ${severity}: ${inline(summary)}`),
    history.shelved && `- Shelved work: ${inline(history.shelved.ref)}`,
    history.parked && `- Parked: ${inline(history.parked.question)}`,
    ...(history.parked?.options ?? []).map((option) => `  - ${inline(option)}`),
    ...history.deadEnds.map(({ iteration, summary }) => `- Iteration ${iteration}: ${inline(oneLine(summary, 300))}`),
    proof?.excerpt && `\n${fenced(plain(proof.excerpt).slice(0, 3000))}`,
  ];
  return `### ${inline(id)}: ${status}\n\n${lines.filter(Boolean).join("\n")}`;
}

/** `goal.md`: enough for a stranger to carry on. */
export function goalPage(state: State, liveness: Liveness): string {
  const { campaign, workspace } = state;
  const [now, next] = outlook(state, liveness);
  const noted = state.notes.map(({ at, text }) => `- ${at}: ${inline(text)}`);
  const notes = noted.length > 0 ? `\n## Notes\n\n${noted.join("\n")}\n` : "";
  if (!campaign) return `# Goal\n\n${inline(now)} ${next}\n${notes}`;
  const { terms, baseline, startedAt, landed } = campaign;
  const facts = [
    `- Started: ${startedAt}, from commit ${shortHash(baseline.head)}`,
    workspace &&
      `- Workspace: ${inline(workspace.directory)}${workspace.branch ? `, on the branch ${inline(workspace.branch)}` : ""}`,
    landed && `- Last landed: commit ${shortHash(landed.commit)}`,
    ...unlandedLines(state).map((line) => `- ${line}`),
    ...terms.gates.map(({ command }) => `- Gate: ${inline(command)}`),
    `- Spent: ${spendingWords(campaign)}`,
  ];
  const sections = [
    `# Goal\n\n${fenced(plain(terms.goal))}`,
    `## Where it stands\n\n${inline(now)}\n\nNext: ${next}`,
    `## Facts\n\n${facts.filter(Boolean).join("\n")}`,
    ...(campaign.remarks.length > 0
      ? [`## Remarks on the judge\n\n${campaign.remarks.map((remark) => `- ${inline(remark)}`).join("\n")}`]
      : []),
    "## Criteria",
    ...criterionStates(state).map(criterionSection),
  ];
  return `${sections.join("\n\n")}\n${notes}`;
}
