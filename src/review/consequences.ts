// What follows from a checker's answer, as the events to record. Pure.

import type { Judgement } from "../agents/reply.ts";
import { findingsText, judgementFor } from "../agents/reply.ts";
import type { CriterionState } from "../ledger/criterion-state.ts";
import { isSettled } from "../ledger/criterion-state.ts";
import type { Entry, Finding } from "../ledger/events.ts";

const FAILS_TO_PARK = 3;

function verdictOn({ id, definition, history }: CriterionState, tree: string, own: Judgement): Entry[] {
  const verdict: Entry = {
    type: "verdict",
    criterion: id,
    tree,
    definition,
    observation: history.observed?.latest,
    ...own,
  };
  if (own.verdict === "pass" || (own.verdict === "fail" && history.fails + 1 < FAILS_TO_PARK)) return [verdict];
  const lead =
    own.verdict === "escalate"
      ? "The checker asks for a person's judgement."
      : "The checker has failed this work three times.";
  return [
    verdict,
    { type: "parked", criterion: id, question: `${lead} ${findingsText(own.findings)}`, options: [], by: "checker" },
  ];
}

/** A grave finding about a criterion that the checker was not asked about has that verified again, at most once on a tree. */
function doubtsAbout({ id, status, history }: CriterionState, tree: string, all: Finding[]): Entry[] {
  const findings = all.filter(({ criterion, severity, outOfScope }) =>
    criterion === undefined ? outOfScope && severity === "fatal" : criterion === id && severity !== "minor",
  );
  return isSettled(status) && history.doubted?.tree !== tree && findings.length > 0
    ? [{ type: "doubted", criterion: id, tree, findings }]
    : [];
}

/** In the closing review of a plan each part has been passed before, so a finding that names none of them is about the whole. */
function withWholeToBlame(answer: Judgement, judged: CriterionState[]): Judgement {
  const whole = judged.find(({ id }) => judged.every((other) => other.id === id || other.partOf === id));
  if (!whole?.parts) return answer;
  const names = (finding: Finding): boolean => finding.outOfScope || !!whole.parts?.includes(finding.criterion ?? "");
  return {
    ...answer,
    findings: answer.findings.map((finding) => (names(finding) ? finding : { ...finding, criterion: whole.id })),
  };
}

/** `answer` is a judgement of the criteria `ids` on `tree`, or the reason why there is none. */
export function consequencesOf(
  answer: Judgement | string,
  ids: string[],
  criteria: CriterionState[],
  tree: string,
): Entry[] {
  if (typeof answer === "string") {
    const question = `The checker gave no usable verdict in two calls: ${answer}. Mend or replace the checker.`;
    return ids.map((criterion) => ({ type: "parked", criterion, question, options: [], by: "core" }));
  }
  const known = criteria.map(({ id }) => id);
  const { judged = [], others = [] } = Object.groupBy(criteria, ({ id }) => (ids.includes(id) ? "judged" : "others"));
  const own = withWholeToBlame(answer, judged);
  return [
    ...judged.flatMap((criterion) => verdictOn(criterion, tree, judgementFor(criterion.id, known, own))),
    ...others.flatMap((criterion) => doubtsAbout(criterion, tree, answer.findings)),
  ];
}
